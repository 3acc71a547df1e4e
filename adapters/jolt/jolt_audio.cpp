#include "listeners.hpp"
#include "system_geometry.hpp"

#include <Jolt/Physics/PhysicsSystem.h>

#include <utility>

#include "knell/engine.hpp"
#include "knell/jolt.hpp"

namespace knell {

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
  parts_->geometry->watcher.touch(PartWatcher::every_part);
}

void JoltAudio::set_material(const JPH::BodyID& body, Material material) {
  parts_->geometry->table.set_material(body, material);
  parts_->geometry->watcher.touch(id_of(body));
}

void JoltAudio::set_material(const JPH::Shape& shape, Material material) {
  parts_->geometry->table.set_material(shape, material);
  parts_->geometry->watcher.touch(PartWatcher::every_part);
}

void JoltAudio::report_break(const JPH::Body& body, int pieces) {
  parts_->engine.physics().report(Break{.body = parts_->geometry->table.describe(body, std::nullopt),
                                        .position = jolt::from_jolt(body.GetWorldSpaceBounds().GetCenter()),
                                        .pieces = pieces});
}

BodyId JoltAudio::id_of(const JPH::BodyID& body) { return jolt::id_of(body); }

}  // namespace knell
