#pragma once

#include <array>

namespace knell::dsp {

/// A low-pass whose loss in decibels grows with the square of the frequency, as that of air does: within 1 dB of that
/// for the first 28 dB. It has four poles and no zeros, so that it comes in smoothly from a variance of 0.
class GaussianFilter {
 public:
  /// One quantum, gliding to a variance in frames², whose power is exp(-variance · ω²).
  void process(const float* in, float variance, float* out);
  /// At a variance of 0, which changes nothing.
  bool is_idle() const { return variance_ == 0; }

 private:
  using Feedback = std::array<float, 4>;  // Each pair of poles' weights on its last two outputs.

  float variance_ = 0;
  Feedback feedback_{};
  std::array<float, 4> outputs_{};
};

}  // namespace knell::dsp
