#pragma once

#include <algorithm>
#include <cmath>
#include <string>

namespace knell {

/// With one decimal at most, and a point in any locale.
inline std::string figure(double value) {
  const long long tenths = std::llround(std::min(std::abs(value), 1e15) * 10);
  return (value < 0 && tenths > 0 ? "-" : "") + std::to_string(tenths / 10) +
         (tenths % 10 != 0 ? "." + std::to_string(tenths % 10) : "");
}

}  // namespace knell
