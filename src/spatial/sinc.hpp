#pragma once

#include <cmath>
#include <numbers>

namespace knell::spatial {

/// An interpolating kernel: 1 at 0, 0 at every other whole number, and nothing beyond `reach`. Its window, the
/// exponential of a semicircle, is close to Kaiser's.
inline double windowed_sinc(double x, double reach) {
  if (std::abs(x) >= reach) return 0;
  if (x == std::round(x)) return x == 0 ? 1 : 0;
  const double angle = std::numbers::pi * x;
  return std::sin(angle) / angle * std::exp(4 * (std::sqrt(1 - x * x / (reach * reach)) - 1));
}

}  // namespace knell::spatial
