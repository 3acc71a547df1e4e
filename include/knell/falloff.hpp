#pragma once

#include <cstdint>

#include "knell/math.hpp"

namespace knell {

enum class Falloff : std::uint8_t {
  inverse,  ///< min_distance / distance, faded out over the last fifth of the range.
  linear,   ///< From 1 at min_distance to 0 at max_distance.
  none,     ///< Full level at any distance.
};

/// How a sound's level falls with distance, in metres.
struct DistanceCurve {
  float min_distance = 1;
  float max_distance = 100;
  Falloff falloff = Falloff::inverse;

  float gain(float distance) const {
    if (falloff == Falloff::none || distance <= min_distance) return 1;
    if (distance >= max_distance) return 0;
    const float left = max_distance - distance, range = max_distance - min_distance;
    if (falloff == Falloff::linear) return left / range;
    return 5 * left >= range ? min_distance / distance : min_distance / distance * smoothstep(left / range * 5);
  }
};

}  // namespace knell
