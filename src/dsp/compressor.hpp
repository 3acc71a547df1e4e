#pragma once

#include <span>

namespace knell::dsp {

/// Narrows a mix's range: what is quiet comes up by 6 dB, and above -30 dB the level rises a third as fast.
class Compressor {
 public:
  explicit Compressor(int rate);

  /// One quantum, in place. Switching it off glides back to a gain of exactly 1.
  void process(std::span<float* const> channels, bool on);

 private:
  float attack_, release_, switch_step_;  // For each quantum.
  float power_ = 0, amount_ = 0, gain_ = 1;
};

}  // namespace knell::dsp
