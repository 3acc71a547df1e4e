#pragma once

#include <cmath>
#include <numbers>

#include "knell/listener.hpp"
#include "knell/math.hpp"
#include "knell/space.hpp"

namespace knell::access {

inline constexpr float degrees_per_radian = 180 / std::numbers::pi_v<float>;

/// Steeper than this many degrees, a sound is overhead or underfoot rather than to any side.
inline constexpr float steep_elevation = 65;

/// Degrees clockwise from ahead, of a direction in the listener's frame.
inline float bearing_of(Vec3 local) { return std::atan2(local.x, -local.z) * degrees_per_radian; }
inline float elevation_of(Vec3 local) {
  return std::atan2(local.y, std::sqrt(local.x * local.x + local.z * local.z)) * degrees_per_radian;
}
/// The level direction in the listener's frame that has this bearing.
inline Vec3 along_bearing(float degrees) {
  return {std::sin(degrees / degrees_per_radian), 0, -std::cos(degrees / degrees_per_radian)};
}
/// From 0 to 180, of two bearings that are each within ±180.
inline float degrees_between(float a, float b) { return 180 - std::abs(std::abs(a - b) - 180); }

/// The listener's frame in knell's own space.
struct Head {
  Vec3 position{}, right{1, 0, 0}, up{0, 1, 0}, back{0, 0, 1};

  static Head of(const Listener& listener, const Space& space) {
    const Vec3 back = -normalized(space.direction_to_engine(*listener.forward));
    const Vec3 right = normalized(cross(space.direction_to_engine(*listener.up), back), {1, 0, 0});
    return {space.to_engine(listener.position), right, cross(back, right), back};
  }

  /// The same head with its chin level, so that looking at the floor does not change what is ahead.
  Head levelled() const {
    if (up.y < -0.01F || std::abs(right.y) > 0.7F) return *this;  // On its side or upside down, as in flight.
    constexpr Vec3 sky{0, 1, 0};
    const Vec3 level_back = normalized(cross(right, sky));
    return {position, cross(sky, level_back), sky, level_back};
  }

  Vec3 to_world(Vec3 local) const { return right * local.x + up * local.y + back * local.z; }
  /// The way from the head to a point, in the head's frame.
  Vec3 towards(Vec3 point) const {
    const Vec3 way = point - position;
    return {dot(way, right), dot(way, up), dot(way, back)};
  }
};

}  // namespace knell::access
