#include "acoustics/surroundings.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "acoustics/vectors.hpp"

namespace knell::acoustics {
namespace {

constexpr float furthest_echo = 85;            // Metres: half a second there and back.
constexpr float nearest_echo = 1;              // Metres.
constexpr float echoes_merge_within = 0.004F;  // Seconds.

bool is_upright(const RayHit& hit) { return hit && std::abs(hit.normal.y) < 0.5F; }

bool is_same_side(Vec3 direction, Vec3 other) { return dot(direction, other) > 0.94F; }

/// Like the reverb's send, an echo falls with the square root of the distance. What is scattered joins the tail.
float echo_gain(const Surface& surface, float distance) {
  return 0.5F * std::sqrt(surface.reflection[band_1khz] * (1 - surface.scattering / 2) / (2 * distance));
}

/// There is wall, or a corner before it, so far beyond both edges. A curved or slanting surface may be ruled out.
bool is_walled(RayCaster& rays, const Doorway& doorway, float beyond, bool must_be_square) {
  const Vec3 side = sideways(doorway.normal) * (doorway.width / 2 + beyond);
  return std::ranges::all_of(std::array{side, -side}, [&](Vec3 offset) {
    const Vec3 in_front = doorway.middle + doorway.normal * 0.3F;
    RayHit hit = rays.between(in_front, in_front + offset);
    if (!hit) hit = rays.cast(in_front + offset, -doorway.normal, 0.7F);
    const float squareness = std::abs(dot(hit.normal, doorway.normal));
    return hit && (!must_be_square || squareness > 0.98F || squareness < 0.15F);
  });
}

bool widens_behind(RayCaster& rays, const Doorway& doorway) {
  const Vec3 behind = doorway.middle - doorway.normal * 0.9F,
             side = sideways(doorway.normal) * (doorway.width / 2 + 0.5F);
  return !rays.between(behind, behind + side) || !rays.between(behind, behind - side);
}

}  // namespace

float Surroundings::WallPlane::depth(const Spoke& spoke) const {
  const float approach = -dot(spoke.direction, normal);
  return approach > 0.05F ? spoke.hit.distance * approach - distance : -endless;
}

Surroundings::Spoke Surroundings::cast_spoke(RayCaster& rays, Vec3 direction) const {
  return {direction, rays.cast(origin_, direction, furthest_echo)};
}

bool Surroundings::step(RayCaster& rays, Vec3 listener) {
  // Whatever the last round found is tried first, so that it holds steady while the ring turns.
  std::size_t index = cursor_++;
  const auto is_within = [&index](std::size_t count) {
    if (index < count) return true;
    index -= count;
    return false;
  };
  if (is_within(1)) {
    begin_round(rays, listener);
  } else if (is_within(ring_size)) {
    const float angle = 2 * half_turn * (static_cast<float>(index) + turn_) / ring_size;
    ring_[index] = cast_spoke(rays, {std::cos(angle), 0, std::sin(angle)});
  } else if (is_within(old_reflectors_.size())) {
    try_reflector(rays, old_reflectors_[index].direction);
  } else if (is_within(layout_.doorways.size())) {
    recheck_doorway(rays, layout_.doorways[index]);
  } else if (is_within(ring_size)) {
    const Spoke& spoke = ring_[index];
    if (!is_upright(spoke.hit)) return false;
    try_reflector(rays, -facing(spoke.hit.normal, spoke.direction));
    look_for_doorway(rays, index, 1);
    look_for_doorway(rays, index, ring_size - 1);
  } else {
    finish_round();
    return true;
  }
  return false;
}

void Surroundings::settle(RayCaster& rays, Vec3 listener, int rounds) {
  *this = {};
  for (int done = 0; done < rounds;) done += step(rays, listener) ? 1 : 0;
}

void Surroundings::begin_round(RayCaster& rays, Vec3 listener) {
  origin_ = listener;
  turn_ = std::fmod(turn_ + golden_share, 1.0F);
  next_ = {};
  tried_.clear();
  old_reflectors_ = std::exchange(reflectors_, {});
  if (const RayHit above = rays.cast(origin_, upward, longest_ray)) next_.ceiling = above.distance;
  try_reflector(rays, upward);
}

/// A wall answers along its own normal, and the spoke may have been aimed along a pillar's. Where an opening takes the
/// place that would answer, nothing does.
Surroundings::Spoke Surroundings::squared_up(RayCaster& rays, const Spoke& spoke) const {
  if (spoke.squareness() < 0.9F || spoke.squareness() > 0.9995F) return spoke;
  const Spoke square = cast_spoke(rays, -facing(spoke.hit.normal, spoke.direction));
  if (square.hit.distance > spoke.hit.distance + 1) return {};
  return square.squareness() > spoke.squareness() ? square : spoke;
}

void Surroundings::try_reflector(RayCaster& rays, Vec3 aim) {
  if (std::ranges::any_of(tried_, [&](Vec3 other) { return is_same_side(other, aim); }) || !tried_.push_back(aim))
    return;
  const bool is_ceiling = aim == upward;
  const Spoke spoke = is_ceiling ? cast_spoke(rays, aim) : squared_up(rays, cast_spoke(rays, aim));
  const auto& [direction, hit] = spoke;
  if (hit.distance < nearest_echo || spoke.squareness() < (is_ceiling ? 0.5F : 0.9F)) return;
  const auto is_same_wall = [&](const EchoTap& echo) { return is_same_side(echo.direction, spoke.direction); };
  if (std::ranges::any_of(reflectors_, is_same_wall)) return;
  // A post is too narrow to answer: the surface must go on to one side at least.
  const Vec3 foot = origin_ + direction * hit.distance, side = sideways(direction) * 0.5F;
  const auto goes_on = [&](Vec3 point) { return bool{rays.between(origin_, point, 0.6F)}; };
  if (!goes_on(foot + side) && !goes_on(foot - side)) return;
  reflectors_.push_back(
      {2 * hit.distance / speed_of_sound, echo_gain(rays.surfaces()[hit.material], hit.distance), direction});
}

void Surroundings::recheck_doorway(RayCaster& rays, const Doorway& doorway) {
  const Vec3 towards_listener = facing(doorway.normal, doorway.middle - origin_);
  const Vec3 in_front = doorway.middle + towards_listener * 0.3F;
  if (distance(origin_, doorway.middle) > furthest_echo || std::abs(origin_.y - doorway.middle.y) > 1.5F) return;
  if (rays.between(origin_, in_front) || rays.between(in_front, doorway.middle - towards_listener * 0.5F)) return;
  next_.doorways.push_back({doorway.middle, doorway.normal, doorway.width, doorway.parts_rooms});
}

Vec3 Surroundings::doorway_edge(RayCaster& rays, const WallPlane& wall, Vec3 open, Vec3 shut) const {
  for (int i = 0; i < 5; ++i) {
    const Vec3 halfway = normalized(open + shut);
    (wall.is_passed_by(cast_spoke(rays, halfway)) ? open : shut) = halfway;
  }
  return origin_ + open * (wall.distance / -dot(open, wall.normal));
}

/// An opening is a run of spokes that pass through the plane of a wall, with that wall, or a corner, after them.
void Surroundings::look_for_doorway(RayCaster& rays, std::size_t spoke, std::size_t stride) {
  const auto at = [&](std::size_t steps) -> const Spoke& { return ring_[(spoke + steps * stride) % ring_size]; };
  const Vec3 normal = normalized(flattened(facing(at(0).hit.normal, at(0).direction)));
  const WallPlane wall{normal, -dot(at(0).direction, normal) * at(0).hit.distance};
  const auto is_on_wall = [&](const Spoke& other) { return std::abs(wall.depth(other)) < 0.3F; };
  std::size_t end = 1;
  float deepest = 0;
  for (; wall.is_passed_by(at(end)) && end < ring_size / 2; ++end) deepest = std::max(deepest, wall.depth(at(end)));
  // The inner face of a door frame is met by one spoke at most, and is no wall.
  if (deepest < 0.7F || wall.depth(at(end)) < -1.5F || !(is_on_wall(at(ring_size - 1)) || is_on_wall(at(end)))) return;

  const Vec3 through = origin_ + at(1).direction * (wall.distance / -dot(at(1).direction, normal));
  const auto is_same = [&](const Doorway& known) { return distance(known.middle, through) < known.width / 2 + 0.4F; };
  const auto known = std::ranges::find_if(next_.doorways, is_same);
  if (known != next_.doorways.end() && known->measured_this_round) return;

  const Vec3 left = doorway_edge(rays, wall, at(1).direction, at(0).direction);
  const Vec3 right = doorway_edge(rays, wall, at(end - 1).direction, at(end).direction);
  Doorway found{lerp(left, right, 0.5F), normal, distance(left, right), false, true};
  const bool is_framed = is_on_wall(at(end)) && std::abs(dot(at(end).hit.normal, normal)) > 0.9F;
  if (found.width < 0.4F || found.width > (is_framed && is_on_wall(at(ring_size - 1)) ? 8.0F : 2.0F)) return;
  if (!is_walled(rays, found, 0.3F, !is_framed) || !is_walled(rays, found, 1.1F, false)) return;
  found.parts_rooms = found.width < 2.5F && is_walled(rays, found, 2, false) && widens_behind(rays, found);
  if (known == next_.doorways.end()) {
    next_.doorways.push_back(found);
  } else if (is_framed || std::abs(dot(known->normal, normal)) > 0.9F) {
    *known = found;
  }
}

void Surroundings::finish_round() {
  FixedList<EchoTap, most_reflectors> merged = reflectors_;
  const auto by_delay = [](const EchoTap& echo) { return echo.delay; };
  merged.sort_by([](const EchoTap& echo) { return -echo.gain; });
  for (const EchoTap& arrival : merged) {
    const auto is_close = [&](const EchoTap& echo) {
      return std::abs(echo.delay - arrival.delay) < echoes_merge_within;
    };
    if (const auto stronger = std::ranges::find_if(next_.echoes, is_close); stronger != next_.echoes.end()) {
      stronger->gain = std::hypot(stronger->gain, arrival.gain);
    } else {
      next_.echoes.push_back(arrival);
    }
  }
  next_.echoes.sort_by(by_delay);
  layout_ = next_;
  cursor_ = 0;
}

}  // namespace knell::acoustics
