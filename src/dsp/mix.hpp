#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "dsp/block.hpp"
#include "dsp/gaussian_filter.hpp"
#include "dsp/shelf.hpp"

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

/// A `Shelf` that moves over one quantum.
struct ShelfSlope {
  Slope pole{0, 0}, low{1, 1}, high{0, 0};

  bool is_low_pass() const { return high.from + high.to == 0 && low.from == 1 && low.to == 1; }
  /// Moves `shelf` a share of the way to `target`, and becomes that move.
  void follow(Shelf& shelf, const Shelf& target, float share) {
    pole = approach(shelf.pole, target.pole, share);
    low = approach(shelf.low, target.low, share);
    high = approach(shelf.high, target.high, share);
  }
};

/// One quantum on its way through a shelf, and then added to each route.
struct Strip {
  const float* in;
  float* filtered;  ///< Null, or where to leave the result unless the strip is clear. May be `in`.
  float* state;
  ShelfSlope shelf;
  std::span<const Route> routes;
  std::size_t unfiltered = 0;     ///< So many of the routes, at their start, get `in` itself.
  GaussianFilter* air = nullptr;  ///< Null, or a filter that comes before all of that.
  float air_variance = 0;

  bool is_clear() const { return shelf.pole.from == 0 && shelf.pole.to == 0 && shelf.is_low_pass() && air == nullptr; }
};
void mix_strips(std::span<const Strip> strips);

/// The usual strip, which goes through its shelf to the two front speakers and nowhere else.
struct PannedStrip {
  const float* in;
  float* state;
  Slope left, right;
  ShelfSlope shelf;
};

/// Mixes such strips side by side, one in each lane of a vector.
struct PannedMix {
  /// Adds a quantum of each, but some of it only at `finish()`, which must get the same speakers.
  void add(std::span<const PannedStrip> strips, float* left, float* right);
  void finish(float* left, float* right);

  alignas(64) std::array<float, quantum * 2 * floats_per_cache_line> sums;  ///< For each frame, a vector for each side.
  bool has_sums = false;
};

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
