#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The vector loops behind Resampler. All of them overrun their spans.

namespace knell::dsp {

/// One quantum to make, starting `fraction` / 2^32 after `source[0]`.
struct Interpolation {
  const float* source;
  float* out;
  std::uint64_t step;  ///< In 32.32 fixed point.
  std::uint32_t fraction;
  bool long_taps;
};
void interpolate_quanta(std::span<const Interpolation> jobs);

/// out[i] = centre · middle[i] + Σ taps[k] · (before[i - k] + after[i + k]).
void symmetric_filter(float centre, const float* middle, std::span<const float> taps, const float* before,
                      const float* after, float* out, std::size_t count);

/// The same about one signal, given as its even and odd frames: out[i] is centred on frame i. It needs half the loads,
/// and an even number of taps.
void symmetric_filter_of_phases(float centre, std::span<const float> taps, const float* even, const float* odd,
                                float* out, std::size_t count);

void split_even_and_odd(const float* in, float* even, float* odd, std::size_t pairs);

}  // namespace knell::dsp
