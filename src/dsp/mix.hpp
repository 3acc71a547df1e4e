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

/// Adds one quantum to each route.
void mix(const float* in, std::span<const Route> routes);
inline void mix(const float* in, const Route& route) { mix(in, {&route, 1}); }

/// One quantum. `in` may be `out`.
void scale(const float* in, Slope gain, float* out);

/// One quantum through y[n] = (1 - pole) · x[n] + pole · y[n-1]. `in` may be `out`.
void low_pass(const float* in, Slope pole, float& state, float* out);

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
