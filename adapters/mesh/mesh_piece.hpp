#pragma once

#include "box_tree.hpp"
#include "knell/mesh.hpp"

namespace knell {

struct MeshPiece::Built {
  MeshShape shape;
  MeshBox bounds;
  TriangleTree triangles;
  BoxTree boxes;

  /// In the piece's own frame. A hit shortens the ray.
  void cast(Ray& ray, RayHit& hit) const;
};

}  // namespace knell
