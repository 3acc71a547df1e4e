#pragma once

#include <array>
#include <atomic>
#include <span>

#include "mixer/bus_mixer.hpp"
#include "mixer/plan.hpp"

namespace knell {

/// Turns buses down as far as others are loud, evenly in decibels.
class Ducker {
 public:
  Ducker() { gains_.fill({1, 1}); }

  /// Moves on by a quantum, going by what the buses gave in the last.
  void advance(const MixPlan& plan, std::span<const BusMixer> buses, int rate);
  dsp::Slope gain(std::size_t bus) const { return gains_[bus]; }
  /// Any thread. How far down one of the plan's duckings is.
  float depth_db(std::size_t ducking) const { return ducks_[ducking].db.load(std::memory_order_relaxed); }

 private:
  struct Duck {
    std::atomic<float> db{0};
    float share = 0;  // Of its depth that the other bus has lately asked for.
    float hold = 0;   // Seconds for which that stands if nothing is louder.
  };

  std::array<Duck, max_duckings> ducks_{};
  std::array<dsp::Slope, max_categories> gains_;
};

}  // namespace knell
