#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "dsp/block.hpp"

namespace knell::dsp {

/// Finds how high a signal goes between its samples, by oversampling with a Hann-windowed sinc.
class TruePeak {
 public:
  /// Frames by which its answers trail the samples.
  static constexpr std::size_t lag = 16;

  /// One channel's last samples, and room for a quantum more.
  using History = std::array<float, 2 * lag + quantum + overrun>;

  /// Looks at `factor` points for each sample, each made from `reach` samples on either side, up to `lag`.
  TruePeak(std::size_t factor, std::size_t reach);

  /// Where the next samples go.
  static float* input(History& history) { return &history[2 * lag]; }
  /// Raises each of `peaks` to the highest point from a sample to the next, `lag` frames before its place in `input()`.
  void raise(const History& history, Block& peaks) const;
  /// Makes room for more after `frames` have been written and looked at.
  static void advance(History& history, std::size_t frames);

 private:
  std::size_t reach_;
  std::vector<float> taps_;  // Of each point in turn.
};

}  // namespace knell::dsp
