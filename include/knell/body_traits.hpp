#pragma once

#include "knell/material_id.hpp"
#include "knell/space.hpp"

// What an adapter to any physics engine works out from its bodies.

namespace knell {

/// Metres a second. A soft body wobbles long after it has landed, so only a faster contact of its is a hit.
inline constexpr float min_soft_impact_speed = 1;

/// What a physics engine knows of a body.
struct BodyTraits {
  float mass = 0;    ///< Kilograms. 0 for what cannot move.
  float volume = 0;  ///< Cubic metres; 0 if unknown.
  float friction = 0.5F, restitution = 0;
  bool soft = false;
};

/// What is soft is rubber, and what cannot move is stone. The rest goes to `guess_material()`.
Material guess_body_material(const BodyTraits& body);

/// True if a body that is free to turn about these axes (1 for each, 0 for a locked one) cannot tip over. Such a
/// capsule is a character: it glides and leans on walls, so its contacts should not sound. Its footsteps do.
bool stays_upright(Vec3 free_axes, const Space& space);

}  // namespace knell
