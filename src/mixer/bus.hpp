#pragma once

#include <array>
#include <atomic>

#include "dsp/two_pole.hpp"
#include "mixer/fade.hpp"
#include "mixer/plan.hpp"
#include "mixer/quantum.hpp"

namespace knell {

/// What happens to a category's sounds once they are summed: low-pass, effect, volume and metering.
class Bus {
 public:
  /// Lets the spatializers add what this bus's sources share. Call it after the last of them.
  void finish_ears(Quantum& quantum);
  /// Processes `quantum.planes`, and returns the gain still to be applied to them. `ducking` is a further gain.
  dsp::Slope process(const BusPlan& plan, dsp::Slope ducking, int channels, Quantum& quantum);

  /// Of the last quantum, after its gain.
  float latest_peak() const { return latest_peak_; }
  /// Any thread.
  float peak() const { return peak_.load(std::memory_order_relaxed); }
  float power() const { return power_.load(std::memory_order_relaxed); }

 private:
  void low_pass(dsp::Slope dullness, Quantum& quantum);
  void meter(float gain, Quantum& quantum);

  FadeFollower volume_, trim_, dullness_;
  bool sounding_ = false;
  std::array<int, outlet::ears> ears_tail_{};
  outlet::Mask filtering_ = 0;  // The planes whose filters are ringing.
  std::array<dsp::TwoPoleSweep::State, outlet::planes> filters_{};
  float latest_peak_ = 0;
  std::atomic<float> peak_{0}, power_{0};
};

}  // namespace knell
