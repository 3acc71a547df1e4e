#pragma once

#include <BulletDynamics/Dynamics/btActionInterface.h>
#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include "rigid_contacts.hpp"
#include "soft_contacts.hpp"

namespace knell::bullet {

/// Reads a world's contacts after each of its substeps, for as long as it lives.
class ContactReader final : private btActionInterface {
 public:
  ContactReader(btDiscreteDynamicsWorld& world, const BodyTable& table, ContactSink& sink)
      : world_(world),
        sink_(sink),
        motions_(world, table.metres_per_unit()),
        rigid_(table, motions_),
        soft_(table, motions_) {
    world_.addAction(this);
    note_velocities();
  }
  ~ContactReader() override { world_.removeAction(this); }
  ContactReader(const ContactReader&) = delete;
  ContactReader& operator=(const ContactReader&) = delete;

  /// Bullet runs actions after its solver, so each substep's contacts take the velocities noted in the one before.
  void note_velocities() {
    motions_.note();
    soft_.note_velocities(world_);
  }

 private:
  void updateAction(btCollisionWorld* /*world*/, btScalar seconds) override {
    motions_.set_step(static_cast<float>(seconds));
    rigid_.read(*world_.getDispatcher(), static_cast<float>(seconds), sink_);
    soft_.read(world_, sink_);
    note_velocities();
  }
  void debugDraw(btIDebugDraw* /*drawer*/) override {}

  btDiscreteDynamicsWorld& world_;
  ContactSink& sink_;
  RigidMotions motions_;
  RigidContacts rigid_;
  SoftContacts soft_;
};

}  // namespace knell::bullet
