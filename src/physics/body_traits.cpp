#include "knell/body_traits.hpp"

#include <algorithm>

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

void describe_collider(ContactBody& body, Form form, int axis, Vec3 low, Vec3 high, std::optional<Vec3> point,
                       float metres_per_unit) {
  const auto upright = [&](Vec3 v) { return axis == 0 ? Vec3{v.y, v.x, v.z} : axis == 2 ? Vec3{v.x, v.z, v.y} : v; };
  const Vec3 size = upright(high - low);
  body.shape.form = form;
  body.shape.size = size * metres_per_unit;
  body.size = std::max({size.x, size.y, size.z}) * metres_per_unit;
  if (!point || std::min({size.x, size.y, size.z}) <= 0) return;
  const Vec3 offset = upright(*point * 2 - low - high);
  body.spot = Vec3{offset.x / size.x, offset.y / size.y, offset.z / size.z};
}

bool is_loose(const ContactBody& body) {
  constexpr float least_vehicle_metres = 2.5F, least_vehicle_mass = 200;
  const float longest = std::max({body.size, body.shape.size.x, body.shape.size.y, body.shape.size.z});
  return body.mass > 0 && (longest < least_vehicle_metres || body.mass < least_vehicle_mass);
}

void carry_on(Contact& contact, float seconds) {
  const bool a_carries = contact.b.mass > 0 && (contact.a.mass <= 0 || contact.a.mass > contact.b.mass);
  if (is_loose(a_carries ? contact.a : contact.b)) return;
  // The step may have stopped a vehicle that was closing.
  const Vec3 velocity = a_carries ? contact.carried + contact.velocity : contact.carried;
  const bool is_stoppable = (a_carries ? contact.a : contact.b).mass > 0;
  contact.point += (is_stoppable ? velocity - contact.normal * dot(velocity, contact.normal) : velocity) * seconds;
}

}  // namespace knell
