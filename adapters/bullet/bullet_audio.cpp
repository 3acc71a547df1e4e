#include <array>
#include <utility>

#include "contact_reader.hpp"
#include "knell/bullet.hpp"
#include "knell/engine.hpp"
#include "knell/physics.hpp"
#include "piece.hpp"
#include "vectors.hpp"

namespace knell {
namespace bullet {

/// The nearest hit on anything solid.
struct NearestSolid final : NearestPiece {
  NearestSolid(int ray_layers, BodyId own, BodyId listener) : layers(ray_layers), skipped{own, listener} {}

  bool needsCollision(btBroadphaseProxy* proxy) const override {
    const auto& body = *static_cast<const btCollisionObject*>(proxy->m_clientObject);
    const BodyId id = id_of(body);
    return (proxy->m_collisionFilterGroup & layers & ~btBroadphaseProxy::SensorTrigger) != 0 &&
           body.hasContactResponse() && id != skipped[0] && id != skipped[1];
  }

  int layers;
  std::array<BodyId, 2> skipped;
};

/// The world as the engine's geometry. It owns the materials, since the engine may keep it for a moment longer.
class WorldGeometry final : public Geometry {
 public:
  WorldGeometry(Engine& engine, const btCollisionWorld& world, int layers)
      : table(engine.space()), physics_(engine.physics()), world_(world), layers_(layers) {}

  void cast(std::span<const Ray> rays, std::span<RayHit> hits) const override {
    for (std::size_t index = 0; index < rays.size(); ++index) hits[index] = cast(rays[index]);
  }

  BodyTable table;

 private:
  RayHit cast(const Ray& ray) const {
    const Vec3 end = ray.origin + ray.direction * ray.length;
    if (!is_finite(end) || end == ray.origin) return {};
    NearestSolid nearest(layers_, ray.ignore, physics_.listener_body());
    world_.rayTest(to_bullet(ray.origin), to_bullet(end), nearest);
    if (!nearest.hasHit()) return {};
    const btCollisionObject& body = *nearest.m_collisionObject;
    const float distance = static_cast<float>(nearest.m_closestHitFraction) * ray.length;
    const Spot spot{.point = ray.origin + ray.direction * distance, .outwards = -ray.direction, .piece = nearest.piece};
    return {.distance = distance,
            .normal = normalized(from_bullet(nearest.normal), -ray.direction),
            .material = table.describe(body, spot).material,
            .body = id_of(body)};
  }

  const Physics& physics_;
  const btCollisionWorld& world_;
  int layers_;
};

}  // namespace bullet

struct BulletAudio::Parts final : bullet::ContactSink {
  Parts(Engine& owner, btDiscreteDynamicsWorld& world, int layers)
      : engine(owner),
        physics(owner.physics()),
        geometry(std::make_shared<bullet::WorldGeometry>(owner, world, layers)),
        reader(world, geometry->table, *this) {}

  bool wants(const Contact& contact) const override { return physics.wants(contact); }
  void report(const Contact& contact) override { physics.report(contact); }

  Engine& engine;
  Physics& physics;
  std::shared_ptr<bullet::WorldGeometry> geometry;
  bullet::ContactReader reader;
};

BulletAudio::BulletAudio(Engine& engine, btDiscreteDynamicsWorld& world, BulletSettings settings)
    : parts_(std::make_unique<Parts>(engine, world, settings.ray_layers)) {
  if (settings.geometry) engine.set_geometry(parts_->geometry);
}

BulletAudio::~BulletAudio() {
  if (parts_->engine.geometry() == parts_->geometry.get()) parts_->engine.set_geometry(nullptr);
}

void BulletAudio::set_material(const btCollisionObject& body, Material material) {
  parts_->geometry->table.set_material(body, material);
}

void BulletAudio::set_materials(const btCollisionObject& body, std::vector<Material> materials, int mesh_part) {
  parts_->geometry->table.set_materials(body, std::move(materials), mesh_part);
}

void BulletAudio::forget(const btCollisionObject& body) { parts_->geometry->table.forget(body); }

void BulletAudio::report_break(const btCollisionObject& body, int pieces) {
  btVector3 low, high;
  body.getCollisionShape()->getAabb(body.getWorldTransform(), low, high);
  parts_->physics.report(Break{.body = parts_->geometry->table.describe(body),
                               .position = bullet::from_bullet((low + high) / 2),
                               .pieces = pieces});
}

BodyId BulletAudio::id_of(const btCollisionObject& body) { return bullet::id_of(body); }

}  // namespace knell
