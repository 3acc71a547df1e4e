#pragma once

#include <array>
#include <atomic>

#include "mixer/bus_chain.hpp"
#include "mixer/fade.hpp"
#include "mixer/plan.hpp"
#include "mixer/quantum.hpp"

namespace knell {

/// The audio thread's side of a bus: the sum of its sounds and its children, then its chain, volume and meter.
class BusMixer {
 public:
  Planes& planes() { return planes_; }
  /// Lets the spatializers add what this bus's sources share. Call it after the last of them.
  void finish_ears(Quantum& quantum);
  /// Processes its planes, and returns the gain still to be applied to them. `ducking` is a further gain.
  dsp::Slope process(const BusPlan& plan, dsp::Slope ducking, int channels, Quantum& quantum);

  /// Of the last quantum: its gain, and after that its power, as the mean of two channels.
  float latest_gain() const { return latest_gain_; }
  float latest_power() const { return latest_power_; }
  /// Any thread.
  float peak() const { return peak_.load(std::memory_order_relaxed); }
  float power() const { return power_.load(std::memory_order_relaxed); }

 private:
  /// Makes a gain that is yet to be applied over the whole quantum start to move only after so many frames.
  void hold_back(dsp::Slope gain, std::size_t frames);
  void meter(const Quantum& quantum);

  FadeFollower volume_, trim_;
  MixGlide mix_gain_{1};
  bool sounding_ = false;
  std::array<int, outlet::ears> ears_tail_{};
  float latest_gain_ = 1, latest_power_ = 0;
  std::atomic<float> peak_{0}, power_{0};
  BusChain chain_;
  Planes planes_;
};

}  // namespace knell
