#pragma once

#include <algorithm>
#include <span>

#include "knell/math.hpp"
#include "knell/voice.hpp"

namespace knell {

/// The point of a line that is nearest to `from`, or of the box if the line is empty.
inline Vec3 nearest_point(std::span<const Vec3> line, const Volume& box, Vec3 from) {
  if (line.empty()) {
    return {std::clamp(from.x, box.min.x, box.max.x), std::clamp(from.y, box.min.y, box.max.y),
            std::clamp(from.z, box.min.z, box.max.z)};
  }
  Vec3 best = line[0];
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Vec3 start = line[i - 1], run = line[i] - start;
    const Vec3 point = start + run * std::clamp(dot(from - start, run) / (dot(run, run) + 1e-12F), 0.0F, 1.0F);
    if (dot(point - from, point - from) < dot(best - from, best - from)) best = point;
  }
  return best;
}

}  // namespace knell
