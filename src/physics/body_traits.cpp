#include "knell/body_traits.hpp"

#include "knell/material.hpp"

namespace knell {

Material guess_body_material(const BodyTraits& body) {
  constexpr float bouncy = 0.7F, rubbery_pascals = 1e6F;
  if (body.soft) return Material::rubber;
  if (body.mass <= 0) return Material::stone;
  return guess_material({.density = body.volume > 0 ? body.mass / body.volume : 0,
                         .stiffness = body.restitution > bouncy ? rubbery_pascals : 0,
                         .roughness = body.friction});
}

bool stays_upright(Vec3 free_axes, const Space& space) {
  const Vec3 own = space.direction_to_engine(free_axes);
  return own.x == 0 && own.z == 0;
}

}  // namespace knell
