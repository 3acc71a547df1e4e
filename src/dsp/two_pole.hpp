#pragma once

#include <array>

#include "dsp/mix.hpp"

namespace knell::dsp {

/// One quantum of a Butterworth low-pass whose cutoff moves. It is a trapezoidal state-variable filter (Simper, 2013),
/// which stays stable however fast that is.
class TwoPoleSweep {
 public:
  struct State {
    float band = 0, low = 0;
  };

  /// `cutoff` is a share of the rate, below 0.5. `wet` blends from the input (0) to the filtered signal (1).
  TwoPoleSweep(Slope cutoff, Slope wet);

  void process(float* samples, State& state) const;

 private:
  struct Frame {
    float g, norm, wet;
  };
  std::array<Frame, quantum> frames_{};
};

}  // namespace knell::dsp
