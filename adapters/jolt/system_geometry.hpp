#pragma once

#include "body_table.hpp"

#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <functional>
#include <utility>

#include "knell/engine.hpp"
#include "knell/physics.hpp"

namespace knell::jolt {

class LayerFilter final : public JPH::ObjectLayerFilter {
 public:
  explicit LayerFilter(std::function<bool(std::uint32_t)> blocks) : blocks_(std::move(blocks)) {}
  bool ShouldCollide(JPH::ObjectLayer layer) const override { return !blocks_ || blocks_(layer); }

 private:
  std::function<bool(std::uint32_t)> blocks_;
};

/// The system as the engine's geometry. It owns the materials, since the engine may keep it for a moment longer.
class SystemGeometry final : public Geometry {
 public:
  SystemGeometry(Engine& engine, const JPH::PhysicsSystem& system, std::function<bool(std::uint32_t)> layers)
      : table(engine.space()), physics_(engine.physics()), system_(system), layers_(std::move(layers)) {
    // Levels are wound either way, and a ray that starts just inside a box has not hit it.
    ray_settings_.mBackFaceModeTriangles = JPH::EBackFaceMode::CollideWithBackFaces;
    ray_settings_.mTreatConvexAsSolid = false;
  }

  void cast(std::span<const Ray> rays, std::span<RayHit> hits) const override {
    for (std::size_t index = 0; index < rays.size(); ++index) hits[index] = cast(rays[index]);
  }

  BodyTable table;

 private:
  RayHit cast(const Ray& ray) const;

  const Physics& physics_;
  const JPH::PhysicsSystem& system_;
  LayerFilter layers_;
  JPH::RayCastSettings ray_settings_;
};

}  // namespace knell::jolt
