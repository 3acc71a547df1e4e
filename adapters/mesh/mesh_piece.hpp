#pragma once

#include "box_tree.hpp"
#include "knell/mesh.hpp"

namespace knell {

struct MeshPiece::Built {
  MeshShape shape;
  MeshBox bounds;
  TriangleTree triangles;
  SolidTree solids;

  /// In the piece's own frame. A hit shortens the ray.
  void cast(Ray& ray, RayHit& hit) const {
    if (!solids.packets.empty()) solids.cast(ray, hit);
    if (!triangles.nodes.empty()) triangles.cast(ray, hit);
  }
};

}  // namespace knell
