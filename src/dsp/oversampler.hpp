#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "dsp/oversample_kernels.hpp"
#include "dsp/resampler.hpp"

namespace knell::dsp {

/// Makes copies of a source that four taps in 16 bits can play cleanly: their sound fills only the lowest quarter of
/// their rate, and is boosted by what the taps will take. Level 0 has twice the source's rate. Each further level is
/// 1.5 times slower and duller, like a mipmap, so that every step has one that does not alias.
class Oversampler {
 public:
  static constexpr int levels = 15;
  /// The most samples that one call makes.
  static constexpr std::size_t longest = 2368;
  /// The highest step, in a level's own samples, at which its aliases stay above 20 kHz in a 48 kHz output.
  static constexpr double highest_step = 7.0 / 3;

  /// The most source frames that a sample depends on to either side.
  static std::int64_t reach_of(int level) { return reaches[level]; }
  /// A level's samples for each frame of the source.
  static double density(int level) { return densities[level]; }
  /// Whether a level will still do at a step in its own samples. It does a little below the steps that it is chosen
  /// for, so that a wavering pitch does not keep changing it.
  static bool suits(int level, Step own_step) {
    constexpr auto highest = static_cast<Step>(highest_step * unit_step);
    constexpr auto lowest = static_cast<Step>(0.95 * highest_step / 1.5 * unit_step);
    return own_step <= highest && (own_step > lowest || level == 0);
  }
  /// The brightest level for a step in frames of the source.
  static int level_for(double step) {
    int level = 0;
    while (step * density(level) > highest_step) ++level;
    return level;
  }

  Oversampler();

  /// Makes a level's samples from an even number `first`, out of the spans that it asks of `read`. `out` holds a
  /// multiple of 32. Returns what a sample of 1 stands for.
  template <class Read>
  float make(int level, std::int64_t first, Read&& read, Resampler& resampler, std::span<std::int16_t> out) {
    if (level == 0) {
      const float* source = read(Resampler::Span{first / 2 - std::int64_t{pairs}, out.size() / 2 + 2 * pairs});
      upsample(source + pairs, doubling_, made_.data(), out.size() / 2);
    } else {
      // The resampler's aliases and images all fall in the part of the band that is shut next.
      const auto step = static_cast<Step>(std::llround(0x1p32 / density(level)));
      const Cursor start = Cursor::at(static_cast<double>(first - std::int64_t{2 * pairs}) / density(level));
      Resampler::Job job{start, step, Resampler::method_for(start, step), true};
      for (std::size_t at = 0; at < out.size() + 4 * pairs; at += quantum, job.cursor.advance(step, quantum))
        resampler.run(job, read, &rough_[at]);
      const float* middle = &rough_[2 * pairs];
      symmetric_filter(dulling_[0], middle, std::span{dulling_}.subspan(1), middle - 1, middle + 1, made_.data(),
                       out.size());
    }
    return quantize({made_.data(), out.size()}, out.data());
  }

 private:
  /// Of the source's frames about each that level 0 makes. The filters reach twice as many of their own samples.
  static constexpr std::size_t pairs = 22;
  static constexpr auto densities = [] {
    std::array<double, levels> all{2};
    for (int level = 1; level < levels; ++level) all[level] = all[level - 1] / 1.5;
    return all;
  }();
  static constexpr auto reaches = [] {
    std::array<std::int64_t, levels> all{};
    for (int level = 0; level < levels; ++level) all[level] = 32 + static_cast<std::int64_t>(80 / densities[level]);
    return all;
  }();
  static_assert(largest_step * densities.back() <= highest_step);

  // Symmetric filters, from the centre tap outward.
  std::array<float, 2 * pairs> doubling_{}, dulling_{};
  alignas(64) std::array<float, longest + 2 * quantum + overrun> rough_{}, made_{};
};

}  // namespace knell::dsp
