#pragma once

#include <algorithm>
#include <cstdint>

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
    const float fade = std::min(range_left * 5, 1.0F);
    return min_distance / distance * fade * fade * (3 - 2 * fade);
  }
};

}  // namespace knell
