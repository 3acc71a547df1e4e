#pragma once

#include <array>
#include <span>

#include "mixer/bus.hpp"
#include "mixer/plan.hpp"

namespace knell {

/// Turns buses down while others sound, evenly in decibels.
class Ducker {
 public:
  Ducker() { gains_.fill({1, 1}); }

  /// Moves on by a quantum, going by what the buses gave in the last.
  void advance(std::span<const DuckingPlan> duckings, std::span<const Bus> buses, int rate);
  dsp::Slope gain(std::size_t bus) const { return gains_[bus]; }

 private:
  struct Duck {
    float db = 0;    // How far down it is.
    float hold = 0;  // Seconds for which it stays down if nothing more sounds.
  };

  std::array<Duck, max_duckings> ducks_{};
  std::array<dsp::Slope, max_categories> gains_;
};

}  // namespace knell
