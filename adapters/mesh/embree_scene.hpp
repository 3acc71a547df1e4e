#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "knell/mesh.hpp"

struct RTCSceneTy;

/// All of the adapter's use of Embree.
namespace knell::embree {

struct SceneRelease {
  void operator()(RTCSceneTy* scene) const;
};
using Scene = std::unique_ptr<RTCSceneTy, SceneRelease>;

/// Rays against triangles.
class TriangleTree {
 public:
  /// False if Embree could not build it.
  bool build(std::span<const MeshTriangle> triangles);
  /// If a triangle is met within `ray.length`, shortens the ray to there and writes the hit.
  void cast(Ray& ray, RayHit& hit) const;

 private:
  Scene scene_;
  std::vector<Material> materials_;
};

/// Finds which of many boxes a ray may meet.
class BoundsTree {
 public:
  /// Tests one item, and shortens the ray if it hits.
  using Visit = void (*)(const void* items, std::size_t item, Ray& ray, RayHit& hit);

  /// A tree that changes while playing is built apart from the others, so that it never queues behind a large one.
  enum class Use : bool { fixed, changing };

  /// Without a tree, because the items are few or Embree failed, every item is visited.
  void build(std::vector<MeshBox> bounds, Use use);
  void cast(Ray& ray, RayHit& hit, Visit visit, const void* items) const {
    if (scene_) return traverse(ray, hit, visit, items);
    for (std::size_t item = 0; item < bounds_.size(); ++item) visit(items, item, ray, hit);
  }

 private:
  void traverse(Ray& ray, RayHit& hit, Visit visit, const void* items) const;
  std::vector<MeshBox> bounds_;
  Scene scene_;
};

}  // namespace knell::embree
