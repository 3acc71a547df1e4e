#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace knell {

struct Vec3 {
  float x = 0, y = 0, z = 0;
  friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(Vec3 a, float scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
constexpr Vec3 operator*(float scale, Vec3 a) { return a * scale; }
constexpr Vec3 operator/(Vec3 a, float divisor) { return a * (1 / divisor); }
constexpr Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
constexpr Vec3& operator-=(Vec3& a, Vec3 b) { return a = a - b; }
constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
constexpr Vec3 lerp(Vec3 from, Vec3 to, float share) { return from + (to - from) * share; }
inline float length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline float distance(Vec3 a, Vec3 b) { return length(a - b); }
inline bool is_finite(Vec3 a) { return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z); }

/// The unit vector along `a`, or `fallback` if `a` is too short to have a direction.
inline Vec3 normalized(Vec3 a, Vec3 fallback = {0, 0, -1}) {
  const float size = length(a);
  return size > 1e-9F ? a / size : fallback;
}

/// From 0 to 1 as `share` goes from 0 to 1, with no corner at either end.
constexpr float smoothstep(float share) {
  const float x = share < 0 ? 0 : (share > 1 ? 1 : share);
  return x * x * (3 - 2 * x);
}

inline float gain_from_db(float db) { return std::pow(10.0F, db / 20); }
/// Silence is -200 dB rather than minus infinity.
inline float db_from_gain(float gain) { return gain > 1e-10F ? 20 * std::log10(gain) : -200; }

inline constexpr float speed_of_sound = 343;  ///< Metres a second, in air at 20 °C.

/// One value for each octave from 125 Hz to 8 kHz.
inline constexpr std::size_t band_count = 7;
using Bands = std::array<float, band_count>;
inline constexpr Bands band_centres_hz{125, 250, 500, 1000, 2000, 4000, 8000};
constexpr Bands all_bands(float value) { return {value, value, value, value, value, value, value}; }

}  // namespace knell
