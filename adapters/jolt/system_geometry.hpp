#pragma once

#include "body_table.hpp"

#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <functional>
#include <utility>

#include "knell/engine.hpp"
#include "knell/internal/part_watcher.hpp"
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
      : table(engine.space()),
        watcher(engine.space().metres_per_unit),
        physics_(engine.physics()),
        system_(system),
        layers_(std::move(layers)) {
    // Levels are wound either way, and a ray that starts just inside a box has not hit it.
    ray_settings_.mBackFaceModeTriangles = JPH::EBackFaceMode::CollideWithBackFaces;
    ray_settings_.mTreatConvexAsSolid = false;
  }

  void cast(std::span<const Ray> rays, std::span<RayHit> hits) const override {
    for (std::size_t index = 0; index < rays.size(); ++index) hits[index] = cast(rays[index]);
  }
  std::optional<PartPose> pose(PartId part) const override;
  std::optional<std::size_t> changes(std::uint64_t& cursor, std::span<ChangedBox> boxes) const override;
  void shift_origin(Vec3 offset) const override { watcher.shift_origin(offset); }

  BodyTable table;
  mutable PartWatcher watcher;

 private:
  RayHit cast(const Ray& ray) const;

  const Physics& physics_;
  const JPH::PhysicsSystem& system_;
  LayerFilter layers_;
  JPH::RayCastSettings ray_settings_;
  mutable JPH::BodyIDVector bodies_;
};

}  // namespace knell::jolt
