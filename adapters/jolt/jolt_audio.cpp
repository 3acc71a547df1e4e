#include "listener.hpp"
#include "soft_listener.hpp"

#include <Jolt/Physics/Body/BodyLock.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <utility>

#include "knell/engine.hpp"
#include "knell/jolt.hpp"

namespace knell {
namespace jolt {

class LayerFilter final : public JPH::ObjectLayerFilter {
 public:
  explicit LayerFilter(std::function<bool(std::uint32_t)> blocks) : blocks_(std::move(blocks)) {}
  bool ShouldCollide(JPH::ObjectLayer layer) const override { return !blocks_ || blocks_(layer); }

 private:
  std::function<bool(std::uint32_t)> blocks_;
};

class SolidFilter final : public JPH::BodyFilter {
 public:
  SolidFilter(BodyId own, BodyId listener) : own_(own), listener_(listener) {}
  bool ShouldCollide(const JPH::BodyID& body) const override { return id_of(body) != own_ && id_of(body) != listener_; }
  bool ShouldCollideLocked(const JPH::Body& body) const override { return !body.IsSensor(); }

 private:
  BodyId own_, listener_;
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
  RayHit cast(const Ray& ray) const {
    if (!is_finite(ray.origin + ray.direction * ray.length)) return {};
    const JPH::RRayCast line{JPH::RVec3(to_jolt(ray.origin)), to_jolt(ray.direction * ray.length)};
    JPH::ClosestHitCollisionCollector<JPH::CastRayCollector> nearest;
    system_.GetNarrowPhaseQuery().CastRay(line, ray_settings_, nearest, {}, layers_,
                                          SolidFilter(ray.ignore, physics_.listener_body()));
    if (!nearest.HadHit()) return {};
    const JPH::RayCastResult& hit = nearest.mHit;
    const JPH::BodyLockRead lock(system_.GetBodyLockInterface(), hit.mBodyID);
    if (!lock.Succeeded()) return {};
    const JPH::Body& body = lock.GetBody();
    return {.distance = hit.mFraction * ray.length,
            .normal = from_jolt(body.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, line.GetPointOnRay(hit.mFraction))),
            .material = table.describe(body, hit.mSubShapeID2).material,
            .body = id_of(hit.mBodyID)};
  }

  const Physics& physics_;
  const JPH::PhysicsSystem& system_;
  LayerFilter layers_;
  JPH::RayCastSettings ray_settings_;
};

}  // namespace jolt

struct JoltAudio::Parts {
  Parts(Engine& owner, JPH::PhysicsSystem& world, JoltSettings settings)
      : engine(owner),
        system(world),
        geometry(std::make_shared<jolt::SystemGeometry>(owner, world, std::move(settings.ray_layers))),
        listener(owner.physics(), geometry->table, world.GetContactListener()),
        soft_listener(owner.physics(), geometry->table, world.GetBodyLockInterfaceNoLock(),
                      world.GetSoftBodyContactListener()) {
    system.SetSoftBodyContactListener(&soft_listener);
    system.SetContactListener(&listener);
    system.AddStepListener(&listener);
    if (settings.geometry) engine.set_geometry(geometry);
  }

  Engine& engine;
  JPH::PhysicsSystem& system;
  std::shared_ptr<jolt::SystemGeometry> geometry;
  jolt::SoundListener listener;
  jolt::SoftListener soft_listener;
};

JoltAudio::JoltAudio(Engine& engine, JPH::PhysicsSystem& system, JoltSettings settings)
    : parts_(std::make_unique<Parts>(engine, system, std::move(settings))) {}

JoltAudio::~JoltAudio() {
  parts_->system.RemoveStepListener(&parts_->listener);
  if (parts_->system.GetContactListener() == &parts_->listener)
    parts_->system.SetContactListener(parts_->listener.next());
  if (parts_->system.GetSoftBodyContactListener() == &parts_->soft_listener)
    parts_->system.SetSoftBodyContactListener(parts_->soft_listener.next());
  if (parts_->engine.geometry() == parts_->geometry.get()) parts_->engine.set_geometry(nullptr);
}

void JoltAudio::set_material(const JPH::PhysicsMaterial& surface, Material material) {
  parts_->geometry->table.set_material(surface, material);
}

void JoltAudio::set_material(const JPH::BodyID& body, Material material) {
  parts_->geometry->table.set_material(body, material);
}

void JoltAudio::set_material(const JPH::Shape& shape, Material material) {
  parts_->geometry->table.set_material(shape, material);
}

void JoltAudio::report_break(const JPH::Body& body, int pieces) {
  parts_->engine.physics().report(Break{.body = parts_->geometry->table.describe(body, std::nullopt),
                                        .position = jolt::from_jolt(body.GetWorldSpaceBounds().GetCenter()),
                                        .pieces = pieces});
}

BodyId JoltAudio::id_of(const JPH::BodyID& body) { return jolt::id_of(body); }

}  // namespace knell
