#pragma once

#include "knell/contact.hpp"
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

/// Sets the size, shape and spot of a body from its collider, whose bounds along its own axes run from `low` to `high`.
/// `point` is along those axes too. A cylinder lies along `axis`, 0 to 2.
void describe_collider(ContactBody& body, Form form, int axis, Vec3 low, Vec3 high, std::optional<Vec3> point,
                       float metres_per_unit);

/// True if a body with this velocity before a hit was lying on something.
inline bool was_at_rest(Vec3 velocity, float metres_per_unit) {
  return length(velocity) * metres_per_unit < 2 * min_rubbing_speed;
}

/// True for a thing that is knocked about, as against the ground or a vehicle, which others ride on.
bool is_loose(const ContactBody& body);

/// A solver finds a contact before it moves the bodies. This moves its point on with the ground or the vehicle.
void carry_on(Contact& contact, float seconds);

}  // namespace knell
