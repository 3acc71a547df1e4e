#pragma once

#include <cmath>
#include <functional>
#include <numbers>

#include "knell/footsteps.hpp"

namespace knell::test {

/// A gait along +X whose steps are known: the left foot lands at each whole cycle, and the right half a cycle later.
struct Walker {
  float cycle = 1.1F;   ///< Seconds.
  float stride = 1.4F;  ///< Metres a cycle.
  float swing = 0.4F;   ///< The share of the cycle that a foot is in the air.
  float lift = 0.12F;
  bool dips = true;  ///< The foot almost touches in mid-swing, as a real one does.
  bool in_place = false;
  float ankle_height = 0.09F;
  std::function<float(float x)> ground = [](float) { return 0.0F; };

  Vec3 ankle(int side, double time) const {
    const double cycles = time / cycle - 0.5 * side;
    const float planted_x = stride * static_cast<float>(std::floor(cycles) + 0.5 * side);
    const float share = std::max(static_cast<float>(cycles - std::floor(cycles)) - (1 - swing), 0.0F) / swing;
    const float eased = share * share * (3 - 2 * share);
    const float arc = std::sin(share * std::numbers::pi_v<float>);
    const float dip = dips ? 1 - 0.93F * std::exp(-std::pow((share - 0.55F) / 0.13F, 2.0F)) : 1;
    // A foot rises before it goes forward to higher ground, and goes forward before it sinks.
    const float from = ground(planted_x), to = ground(planted_x + stride);
    const float base = std::lerp(from, to, to > from ? std::min(1.4F * eased, 1.0F) : eased * eased);
    return {planted_x + stride * eased - (in_place ? stride * static_cast<float>(time) / cycle : 0),
            base + ankle_height + lift * arc * dip, side == 0 ? -0.1F : 0.1F};
  }
};

}  // namespace knell::test
