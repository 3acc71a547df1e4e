#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "knell/mesh.hpp"

struct RTCSceneTy;

namespace knell {

/// Rays against triangles: all of the adapter's use of Embree.
class TriangleTree {
 public:
  Status build(std::span<const MeshTriangle> triangles);
  /// If a triangle is met within `ray.length`, shortens the ray to there and writes the hit.
  void cast(Ray& ray, RayHit& hit) const {
    if (scene_) cast_in_scene(ray, hit);
  }

 private:
  struct SceneRelease {
    void operator()(RTCSceneTy* scene) const;
  };
  /// Triangles in a row that share a material. These few stay in the cache, where an entry for each would not.
  struct Run {
    std::uint32_t first = 0;
    Material material = Material::standard;
  };

  void cast_in_scene(Ray& ray, RayHit& hit) const;
  void list_runs(std::span<const MeshTriangle> triangles);

  std::unique_ptr<RTCSceneTy, SceneRelease> scene_;
  std::vector<Run> runs_;
};

}  // namespace knell
