#include <utility>

#include "contact_reader.hpp"
#include "knell/bullet.hpp"
#include "knell/engine.hpp"
#include "knell/physics.hpp"
#include "vectors.hpp"
#include "world_geometry.hpp"

namespace knell {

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
  parts_->geometry->watcher.touch(id_of(body));
}

void BulletAudio::set_materials(const btCollisionObject& body, std::vector<Material> materials, int mesh_part) {
  parts_->geometry->table.set_materials(body, std::move(materials), mesh_part);
  parts_->geometry->watcher.touch(id_of(body));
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
