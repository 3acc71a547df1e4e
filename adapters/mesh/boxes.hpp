#pragma once

#include <algorithm>
#include <cmath>

#include "knell/mesh.hpp"

namespace knell {

/// Further out, the area of a box would overflow.
inline constexpr float mesh_range = 1e15F;

/// NaN fails this too.
inline bool within_mesh_range(Vec3 point) {
  return std::abs(point.x) + std::abs(point.y) + std::abs(point.z) < mesh_range;
}

inline void enclose(MeshBox& box, Vec3 point) {
  box.min = {std::min(box.min.x, point.x), std::min(box.min.y, point.y), std::min(box.min.z, point.z)};
  box.max = {std::max(box.max.x, point.x), std::max(box.max.y, point.y), std::max(box.max.z, point.z)};
}

inline MeshBox joined(MeshBox box, const MeshBox& other) {
  enclose(box, other.min);
  enclose(box, other.max);
  return box;
}

/// Bits 0, 1 and 2 of `index` choose the high x, y and z.
inline Vec3 box_corner(const MeshBox& box, unsigned index) {
  return {((index & 1U) != 0 ? box.max : box.min).x, ((index & 2U) != 0 ? box.max : box.min).y,
          ((index & 4U) != 0 ? box.max : box.min).z};
}

/// Larger by `margin`, and by enough that rounding in the tree loses no ray that grazes it.
inline MeshBox padded(const MeshBox& box, float margin = 0) {
  const float pad = margin + 1e-5F * (length(box.min) + length(box.max));
  return {box.min - Vec3{pad, pad, pad}, box.max + Vec3{pad, pad, pad}};
}

}  // namespace knell
