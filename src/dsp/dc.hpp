#pragma once

#include <span>

namespace knell::dsp {

float sum(std::span<const float> samples);

/// A one-pole high-pass at 8 Hz, which takes 0.6 dB from 20 Hz.
class DcBlocker {
 public:
  /// One quantum. `in` may be `out`.
  void process(const float* in, int rate, float* out);
  /// What it is taking away, and would go on putting out, less and less, if its input stopped.
  float offset() const { return offset_; }

 private:
  float offset_ = 0;
};

}  // namespace knell::dsp
