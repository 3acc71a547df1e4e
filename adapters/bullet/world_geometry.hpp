#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>

#include "body_table.hpp"
#include "knell/engine.hpp"
#include "knell/physics.hpp"

namespace knell::bullet {

/// The world as the engine's geometry. It owns the materials, since the engine may keep it for a moment longer.
class WorldGeometry final : public Geometry {
 public:
  WorldGeometry(Engine& engine, btCollisionWorld& world, int layers)
      : table(engine.space()), physics_(engine.physics()), world_(world), layers_(layers) {}

  void cast(std::span<const Ray> rays, std::span<RayHit> hits) const override {
    for (std::size_t index = 0; index < rays.size(); ++index) hits[index] = cast(rays[index]);
  }

  BodyTable table;

 private:
  RayHit cast(const Ray& ray) const;

  const Physics& physics_;
  btCollisionWorld& world_;
  int layers_;
};

}  // namespace knell::bullet
