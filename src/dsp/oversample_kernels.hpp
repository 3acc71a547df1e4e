#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The vector loops that make and play Oversampler's copies. All of them overrun their spans.

namespace knell::dsp {

/// Puts a zero after each of `frames` frames and filters the result. `taps` run from the centre outward; there are an
/// even number, and it reads half as many frames to either side.
void upsample(const float* in, std::span<const float> taps, float* out, std::size_t frames);

/// Scales the samples to fill 16 bits, and returns what 1 then stands for.
float quantize(std::span<const float> samples, std::int16_t* out);

/// One quantum to make, starting `fraction` / 2^32 after `source[0]`.
struct OversampledJob {
  const std::int16_t* source;
  float* out;
  std::uint64_t step;  ///< In 32.32 fixed point.
  std::uint32_t fraction;
  float scale;
  const std::int16_t* next;  ///< About where the next quantum will start, which is fetched meanwhile. Never read.

  /// It reads one sample before `source`, and at most this many from there on, at a step of up to `highest_step`.
  static constexpr std::size_t most_read = 352;
  static constexpr double highest_step = 2.45;
};
void interpolate_oversampled(std::span<const OversampledJob> jobs);

}  // namespace knell::dsp
