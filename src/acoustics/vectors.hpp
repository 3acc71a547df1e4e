#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "knell/math.hpp"
#include "knell/random.hpp"

namespace knell::acoustics {

inline constexpr Vec3 upward{0, 1, 0};
inline constexpr float endless = std::numeric_limits<float>::infinity();
inline constexpr float half_turn = std::numbers::pi_v<float>;
/// Steps of this share of a turn never repeat and leave the smallest gaps.
inline constexpr float golden_share = std::numbers::phi_v<float> - 1;
inline constexpr std::size_t band_1khz = 3;

constexpr float squared(float value) { return value * value; }
constexpr float distance_squared(Vec3 a, Vec3 b) { return dot(a - b, a - b); }
constexpr Vec3 flattened(Vec3 a) { return {a.x, 0, a.z}; }
/// A level unit vector at right angles to `direction`.
inline Vec3 sideways(Vec3 direction) { return normalized(cross(direction, upward), {1, 0, 0}); }
constexpr Vec3 facing(Vec3 normal, Vec3 incoming) { return dot(normal, incoming) > 0 ? -normal : normal; }

inline float distance_to_segment_squared(Vec3 point, Vec3 from, Vec3 to) {
  const Vec3 span = to - from;
  const float share = std::clamp(dot(point - from, span) / (dot(span, span) + 1e-12F), 0.0F, 1.0F);
  return distance_squared(point, from + span * share);
}

inline Vec3 random_direction(Random& random) {
  for (;;) {
    const std::uint64_t bits = random.next();
    const auto coordinate = [bits](unsigned shift) {
      return static_cast<float>(static_cast<std::int32_t>((bits >> shift) & 0x1fffffU)) * 0x1p-20F - 1;
    };
    const Vec3 point{coordinate(0), coordinate(21), coordinate(42)};
    if (const float size = dot(point, point); size <= 1 && size > 1e-4F) return point / std::sqrt(size);
  }
}

/// The share of the way to its target that a value with this time constant goes in `seconds`.
inline float glide_share(float seconds, float time_constant) { return 1 - std::exp(-seconds / time_constant); }

/// Moves `value` by that share, and lands on the target when close, so that it never creeps into denormals.
inline void glide(float& value, float target, float share) {
  const float gap = (value - target) * (1 - share);
  value = target + (std::abs(gap) > 1e-5F ? gap : 0);
}

inline void glide(Vec3& value, Vec3 target, float share) {
  glide(value.x, target.x, share);
  glide(value.y, target.y, share);
  glide(value.z, target.z, share);
}

}  // namespace knell::acoustics
