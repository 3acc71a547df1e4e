#pragma once

#include <cstddef>
#include <span>

#include "dsp/block.hpp"

namespace knell::dsp {

/// A value that moves evenly over one quantum.
struct Slope {
  float from, to;
};

inline Slope operator*(Slope a, Slope b) { return {a.from * b.from, a.to * b.to}; }

/// Moves `value` a share of the way to `target`, and returns that move. A share of 1 lands exactly.
inline Slope approach(float& value, float target, float share) {
  const float from = value;
  value = target + (from - target) * (1 - share);
  return {from, value};
}

/// Where a block goes, and how loud.
struct Route {
  float* out;
  Slope gain;
};

/// Adds one quantum.
void mix(const float* in, const Route& route);

/// One quantum. `in` may be `out`.
void scale(const float* in, Slope gain, float* out);

/// One quantum on its way through y[n] = (1 - pole) · x[n] + pole · y[n-1], and then added to each route.
struct Strip {
  const float* in;
  float* filtered;  ///< Null, or where to leave y unless the strip is clear. May be `in`.
  float* state;
  Slope pole;
  std::span<const Route> routes;

  bool is_clear() const { return pole.from == 0 && pole.to == 0; }
};
void mix_strips(std::span<const Strip> strips);

struct Loudness {
  float peak = 0;
  float energy = 0;  ///< The sum of squares.
};
Loudness measure(std::span<const float> samples);

/// Far past anything meant, yet small enough that no sum or square of samples overflows.
inline constexpr float largest_sample = 1e6F;

/// Makes what is not finite 0, and holds the rest within `largest_sample`.
void sanitize(std::span<float> samples);

}  // namespace knell::dsp
