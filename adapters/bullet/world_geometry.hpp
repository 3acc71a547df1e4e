#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>

#include <array>
#include <atomic>

#include "body_table.hpp"
#include "knell/engine.hpp"
#include "knell/internal/part_watcher.hpp"
#include "knell/physics.hpp"

namespace knell::bullet {

/// The world as the engine's geometry. It owns the materials, since the engine may keep it for a moment longer.
class WorldGeometry final : public Geometry {
 public:
  WorldGeometry(Engine& engine, btCollisionWorld& world, int layers)
      : table(engine.space()),
        watcher(engine.space().metres_per_unit),
        physics_(engine.physics()),
        world_(world),
        layers_(layers) {}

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
  btCollisionWorld& world_;
  int layers_;
  /// By the low bits of its id, where a body was last found in the world's array, which Bullet cannot search.
  mutable std::array<std::atomic<int>, 256> places_{};
};

}  // namespace knell::bullet
