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
inline constexpr std::size_t band_1khz = 3, band_8khz = 6;

inline constexpr float nepers_per_db = 0.23025851F;  // Of energy.
/// Metres that sound travels in a decay time, for each metre in which its energy falls by e.
inline constexpr float nepers_in_60_db = 60 * nepers_per_db;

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

/// A box along the axes. It starts empty.
struct Box {
  Vec3 min{endless, endless, endless}, max{-endless, -endless, -endless};

  void take_in(Vec3 point) {
    min = {std::min(min.x, point.x), std::min(min.y, point.y), std::min(min.z, point.z)};
    max = {std::max(max.x, point.x), std::max(max.y, point.y), std::max(max.z, point.z)};
  }
  Box grown(float metres) const { return {min - Vec3{metres, metres, metres}, max + Vec3{metres, metres, metres}}; }
  bool overlaps(const Box& other) const {
    return min.x <= other.max.x && other.min.x <= max.x && min.z <= other.max.z && other.min.z <= max.z &&
           min.y <= other.max.y && other.min.y <= max.y;
  }
  Vec3 nearest_to(Vec3 point) const {
    return {std::clamp(point.x, min.x, max.x), std::clamp(point.y, min.y, max.y), std::clamp(point.z, min.z, max.z)};
  }
  bool contains(Vec3 point) const { return overlaps({point, point}); }
  /// By separating axes.
  bool is_crossed_by(Vec3 from, Vec3 to) const {
    const auto unsigned_parts = [](Vec3 v) { return Vec3{std::abs(v.x), std::abs(v.y), std::abs(v.z)}; };
    const Vec3 size = max - min, offset = from + to - min - max;
    const Vec3 span = unsigned_parts(to - from), apart = unsigned_parts(offset);
    if (apart.x > size.x + span.x || apart.z > size.z + span.z || apart.y > size.y + span.y) return false;
    const Vec3 miss = unsigned_parts(cross(offset, to - from));
    return miss.x <= size.y * span.z + size.z * span.y && miss.y <= size.x * span.z + size.z * span.x &&
           miss.z <= size.x * span.y + size.y * span.x;
  }
};

/// Directions from a scrambled Sobol sequence, so that any run of a power of two covers the sphere evenly.
inline Vec3 even_direction(std::uint32_t index, std::uint64_t scramble) {
  auto first = static_cast<std::uint32_t>(scramble), second = static_cast<std::uint32_t>(scramble >> 32U);
  for (std::uint32_t bit = 1U << 31U, row = bit; index != 0; index >>= 1U, bit >>= 1U, row ^= row >> 1U) {
    first ^= (index & 1U) * bit;
    second ^= (index & 1U) * row;
  }
  const float height = 1 - static_cast<float>(first) * 0x1p-31F,
              radius = std::sqrt(std::max(1 - squared(height), 0.0F));
  const float angle = static_cast<float>(second) * 0x1p-31F * half_turn;
  return {radius * std::cos(angle), height, radius * std::sin(angle)};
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
