#include "knell/parameter.hpp"

#include <cmath>
#include <string>

namespace knell {

Status Curve::check() const {
  if (points.empty() || points.size() > max_curve_points)
    return Error{"a curve has from 1 to " + std::to_string(max_curve_points) + " points"};
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto point = [i] { return "point " + std::to_string(i + 1); };
    if (!std::isfinite(points[i].at) || !std::isfinite(points[i].value)) return Error{point() + " is not finite"};
    if (i > 0 && points[i].at < points[i - 1].at)
      return Error{point() + " is out of order: a curve's points go from the parameter's lowest value to its highest"};
  }
  return {};
}

float Curve::at(float where, CurveKind kind) const {
  const auto after = std::ranges::upper_bound(points, where, {}, &Point::at);
  if (after == points.begin()) return after->value;
  const Point& before = *std::prev(after);
  if (after == points.end() || after->value == before.value) return before.value;
  const auto share = static_cast<float>((double{where} - before.at) / (double{after->at} - before.at));
  if (kind == CurveKind::factor || kind == CurveKind::decibels) return std::lerp(before.value, after->value, share);
  constexpr float lowest_hz = 10;  // Zero is no number of octaves away.
  const float from = std::max(before.value, lowest_hz);
  return share == 0 ? before.value : from * std::pow(std::max(after->value, lowest_hz) / from, share);
}

}  // namespace knell
