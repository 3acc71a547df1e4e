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
    const float range_left = (max_distance - distance) / (max_distance - min_distance);
    if (falloff == Falloff::linear) return range_left;
    return min_distance / distance * smoothstep(range_left * 5);
  }
};

}  // namespace knell
