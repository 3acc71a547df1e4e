#include "engine/physics_riders.hpp"

#include <algorithm>
#include <utility>

namespace knell {
namespace {

constexpr float seat_reach_metres = 2.5F;
constexpr float reported_velocity_seconds = 0.25F;  // By then the engine has worked out a velocity from the positions.

/// By a unit quaternion or, with a `way` of -1, by its inverse.
Vec3 turned_by(const std::array<float, 4>& rotation, float way, Vec3 vector) {
  const Vec3 axis = Vec3{rotation[0], rotation[1], rotation[2]} * way, twice = cross(axis, vector) * 2;
  return vector + twice * rotation[3] + cross(axis, twice);
}

}  // namespace

Riders::Seat Riders::seat_at(Vec3 position, Vec3 towards, BodyId skipped, Vec3 velocity, bool is_loose) const {
  Seat seat{.position = position, .velocity = is_loose ? Vec3{} : velocity, .turns = !is_loose};
  const Geometry* geometry = engine_.geometry();
  if (geometry == nullptr) return seat;
  const float metre = 1 / engine_.space().metres_per_unit;
  const Ray ray{position - towards * (0.1F * metre), towards, seat_reach_metres * metre, skipped};
  RayHit hit;
  geometry->cast({&ray, 1}, {&hit, 1});
  const std::optional<PartPose> pose = hit && hit.part != 0 ? geometry->pose(hit.part) : std::nullopt;
  if (!pose) return seat;
  seat.part = hit.part;
  seat.offset = seat.turns ? turned_by(pose->rotation, -1, position - pose->position) : position - pose->position;
  return seat;
}

void Riders::add(Voice voice, const Seat& seat) {
  if (!voice || (seat.part == 0 && seat.velocity == Vec3{})) return;
  if (seat.velocity != Vec3{}) engine_.set_velocity(voice, seat.velocity);
  riders_.push_back({voice, seat});
}

void Riders::update(float seconds) {
  std::erase_if(riders_, [&](const Rider& rider) { return !engine_.is_playing(rider.voice); });
  const Geometry* geometry = engine_.geometry();
  // One body's sounds are mostly neighbours here, and most bodies ride on the same part.
  PartId asked = 0;
  std::optional<PartPose> pose;
  for (auto& [voice, seat, age] : riders_) {
    if (seat.part != asked) pose = geometry != nullptr && seat.part != 0 ? geometry->pose(seat.part) : std::nullopt;
    asked = seat.part;
    const Vec3 was = seat.position;
    if (pose) {
      seat.position = pose->position + (seat.turns ? turned_by(pose->rotation, 1, seat.offset) : seat.offset);
      age += seconds;
      if (age > reported_velocity_seconds && std::exchange(seat.velocity, {}) != Vec3{})
        engine_.set_velocity(voice, std::nullopt);
    } else {
      seat.part = 0;
      seat.position += seat.velocity * seconds;
    }
    if (seat.position != was) engine_.set_position(voice, seat.position);
  }
}

}  // namespace knell
