#include "physics/touch.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace knell::physics {
namespace {

constexpr float usual_mass = 10;

/// Mass spans many decades in a game, and all of it must be audible, so it counts for only 3.75 dB a decade.
float heft_of(float mass) {
  if (mass <= 0) return 1;
  const float eighth_root = std::sqrt(std::sqrt(std::sqrt(mass / usual_mass)));
  return std::clamp(eighth_root * std::sqrt(eighth_root), 0.25F, greatest_heft);
}

float hit_gain(float speed, float mass) { return std::min(speed / loudest_hit_speed * heft_of(mass), 1.0F); }

/// The mass that the hit really has to stop.
float reduced_mass(const Touch& touch) {
  return touch.b.mass > 0 ? touch.a.mass * touch.b.mass / (touch.a.mass + touch.b.mass) : touch.a.mass;
}

bool easier_to_move(const ContactBody& body, const ContactBody& other) {
  return std::tuple(body.mass <= 0, body.mass, body.id) < std::tuple(other.mass <= 0, other.mass, other.id);
}

/// The same touch whichever body the contact names first.
Touch touch_between(const Contact& contact, const Space& space) {
  const bool swap = easier_to_move(contact.b, contact.a);
  Touch touch{.a = swap ? contact.b : contact.a, .b = swap ? contact.a : contact.b};
  touch.normal = space.direction_to_engine(swap ? -contact.normal : contact.normal);
  touch.carried = space.to_engine(swap ? contact.carried + contact.velocity : contact.carried);
  // A solver's point may be a little inside the floor; the sound belongs on the side of the body that moves.
  touch.position = space.to_engine(contact.point) + touch.normal * 0.03F;
  return touch;
}

}  // namespace

bool outranks(const Touch& first, const Touch& second) {
  if (first.heard != second.heard) return first.heard > second.heard;
  const auto rest = [](const Touch& t) {
    return std::tie(t.a.id, t.b.id, t.position.x, t.position.y, t.position.z, t.a.material, t.b.material, t.has_b,
                    t.a.size, t.b.size, t.a.shape.size.x, t.a.shape.size.y, t.a.shape.size.z, t.speed, t.gain, t.weight,
                    t.pieces, t.slip.x, t.slip.y, t.slip.z, t.rolling.x, t.rolling.y, t.rolling.z);
  };
  return rest(first) < rest(second);
}

std::optional<Touch> hit_in(const Contact& contact, const Space& space) {
  const float speed = -dot(contact.velocity, contact.normal) * space.metres_per_unit;
  if (speed < min_impact_speed) return std::nullopt;
  Touch touch = touch_between(contact, space);
  touch.speed = speed;
  touch.gain = hit_gain(speed, reduced_mass(touch));
  touch.key = std::minmax(touch.a.id, touch.b.id);
  return touch;
}

std::optional<Touch> rub_in(const Contact& contact, const Space& space) {
  if (std::abs(dot(contact.velocity, contact.normal)) * space.metres_per_unit >= min_impact_speed) return std::nullopt;
  const auto along_surface = [&](Vec3 velocity) {
    return space.to_engine(velocity - contact.normal * dot(velocity, contact.normal));
  };
  const Vec3 slip = along_surface(contact.velocity), travel = along_surface(contact.travel.value_or(contact.velocity));
  // A wheel that spins on the spot slips without rolling, and a skidding one rolls only as fast as it turns.
  const float travel_speed = length(travel), slip_speed = length(slip);
  const float speed = std::max(travel_speed, slip_speed);
  if (speed < min_rubbing_speed) return std::nullopt;

  Touch touch = touch_between(contact, space);
  const float side = easier_to_move(contact.b, contact.a) ? -1.0F : 1.0F;
  touch.slip = slip * side;
  if (travel_speed > slip_speed) touch.rolling = travel * (side * (1 - slip_speed / travel_speed));
  if (contact.load && *contact.load <= 0) return std::nullopt;
  touch.weight = heft_of(contact.load ? *contact.load / earth_gravity : touch.a.mass);
  touch.gain = rubbing_gain(speed, touch.weight);
  // All that stands still is one ground, so that a ball rolls on across the seams of a tiled floor.
  touch.key = {touch.a.id, touch.b.mass > 0 ? touch.b.id : ~BodyId{0}};
  return touch;
}

std::optional<Touch> hit_in(const Impact& impact, const Space& space) {
  if (impact.speed <= 0) return std::nullopt;
  return Touch{.a = {.id = impact.body,
                     .material = impact.a,
                     .mass = impact.mass,
                     .size = impact.size,
                     .shape = impact.shape,
                     .spot = impact.spot},
               .b = {.material = impact.b.value_or(impact.a)},
               .has_b = impact.b.has_value(),
               .position = space.to_engine(impact.position),
               .speed = impact.speed,
               .gain = hit_gain(impact.speed, impact.mass)};
}

Touch hit_in(const Break& broken, const Space& space) {
  return {.a = broken.body,
          .has_b = false,
          .position = space.to_engine(broken.position),
          .speed = std::abs(broken.speed),
          .gain = std::lerp(0.6F, 1.0F, hit_gain(std::abs(broken.speed), broken.body.mass)),
          .pieces = broken.pieces,
          .key = {broken.body.id, 0}};
}

float rubbing_gain(float speed, float weight) {
  const float share = std::min(speed / loudest_rub_speed, 1.0F), root = std::sqrt(share);
  return std::min(weight * root * std::sqrt(root), 1.0F);
}

float share_against(float own_hardness, float other_hardness) {
  return 1 - 0.9F * std::max(own_hardness - other_hardness, 0.0F);
}

}  // namespace knell::physics
