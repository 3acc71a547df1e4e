#include "triangles.hpp"

namespace knell::scene_run {
namespace {

/// Splits each triangle of a unit sphere's outline into four.
std::vector<MeshTriangle> rounder(const std::vector<MeshTriangle>& coarse) {
  std::vector<MeshTriangle> fine;
  for (const auto& [corners, material] : coarse) {
    const Vec3 a = normalized(corners[0]), b = normalized(corners[1]), c = normalized(corners[2]);
    const Vec3 ab = normalized(a + b), bc = normalized(b + c), ca = normalized(c + a);
    fine.insert(fine.end(),
                {{{a, ab, ca}, material}, {{ab, b, bc}, material}, {{ca, bc, c}, material}, {{ab, bc, ca}, material}});
  }
  return fine;
}

}  // namespace

std::size_t count_triangles(const Scene& scene) {
  std::size_t count = 0;
  for (const ScenePiece& piece : scene.geometry) count += piece.mesh ? piece.mesh->shape().triangles.size() : 12;
  return count;
}

void add_triangles(const ScenePiece& piece, const Placement& placement, std::vector<MeshTriangle>& triangles) {
  const auto add_placed = [&](std::span<const MeshTriangle> own) {
    for (MeshTriangle triangle : own) {
      for (Vec3& corner : triangle.corners) corner = placement.apply(corner);
      triangles.push_back(triangle);
    }
  };
  if (piece.box) add_placed(box_triangles(*piece.box));
  if (piece.mesh) add_placed(piece.mesh->shape().triangles);
}

void add_body_triangles(const BodyDesc& desc, const BodyPose& pose, std::vector<MeshTriangle>& triangles) {
  const auto cube = box_triangles({{-1, -1, -1}, {1, 1, 1}, desc.material});
  std::vector<MeshTriangle> unit(cube.begin(), cube.end());
  if (desc.sphere) unit = rounder(rounder(unit));
  const Vec3 half = pose.size / 2;
  for (MeshTriangle triangle : unit) {
    for (Vec3& corner : triangle.corners)
      corner = pose.position + pose.axes[0] * (corner.x * half.x) + pose.axes[1] * (corner.y * half.y) +
               pose.axes[2] * (corner.z * half.z);
    triangles.push_back(triangle);
  }
}

}  // namespace knell::scene_run
