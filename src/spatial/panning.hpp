#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "dsp/fold.hpp"
#include "knell/math.hpp"

// Directions are in the listener's frame. Every law here keeps the power constant.

namespace knell {

/// `side` is -1 at the left and 1 at the right.
inline dsp::StereoGains pan_stereo(float side) {
  return {std::sqrt(std::max(0.0F, 0.5F - 0.5F * side)), std::sqrt(std::max(0.0F, 0.5F + 0.5F * side))};
}

/// Gains for 6 or 8 channels in WAV order: the two speakers either side of the direction, widening to all of them with
/// height and spread. The LFE gets none.
void pan_surround(Vec3 direction, float spread, std::span<float> gains);

}  // namespace knell
