#pragma once

#include <algorithm>
#include <cmath>

namespace knell {

/// A game's number held within its range, or `fallback` if it is not finite.
inline float limited_or(float value, float low, float high, float fallback) {
  return std::isfinite(value) ? std::clamp(value, low, high) : fallback;
}

}  // namespace knell
