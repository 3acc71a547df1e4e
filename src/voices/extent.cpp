#include "voices/extent.hpp"

#include <cmath>

#include "knell/internal/nearest_point.hpp"

namespace knell {

Vec3 Extent::nearest(Vec3 from) const { return nearest_point(line, {low, high}, from); }

Vec3 Extent::mean_direction(Vec3 from, float radius) const {
  const Vec3 closest = nearest(from);
  const auto towards = [&](Vec3 point) { return (point - from) / std::hypot(distance(point, from), radius); };
  Vec3 sum{};
  if (line.empty()) {
    // What lies much further off than the nearest point adds little.
    const float reach = 2 * distance(closest, from);
    radius *= 2.5F;  // A face that is this near already lies on both sides of the head.
    for (const float x : {-reach, 0.0F, reach})
      for (const float y : {-reach, 0.0F, reach})
        for (const float z : {-reach, 0.0F, reach}) sum += towards(nearest(closest + Vec3{x, y, z}));
    return sum / 27;
  }
  // Each stretch counts by 1 / distance², which integrates in closed form over the angle that it covers.
  float weight = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Vec3 start = line[i - 1] - from, axis = normalized(line[i] - line[i - 1]);
    const float first = dot(start, axis), last = first + distance(line[i], line[i - 1]);
    const Vec3 across = start - axis * first;
    const float height = std::sqrt(dot(across, across) + radius * radius);
    const float to_first = std::hypot(height, first), to_last = std::hypot(height, last);
    weight += std::atan2(height * (last - first), height * height + first * last) / height;
    sum += across * ((last / to_last - first / to_first) / (height * height)) + axis * (1 / to_first - 1 / to_last);
  }
  return weight > 1e-9F ? sum / weight : towards(closest);
}

}  // namespace knell
