#pragma once

#include <BulletCollision/BroadphaseCollision/btDispatcher.h>
#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>
#include <BulletDynamics/Dynamics/btActionInterface.h>
#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>
#include <BulletSoftBody/btSoftBody.h>

#include <span>
#include <vector>

#include "body_table.hpp"
#include "knell/contact.hpp"
#include "rigid_motions.hpp"

namespace knell::bullet {

/// Where contacts go.
class ContactSink {
 public:
  virtual ~ContactSink() = default;
  /// Asked before the contact's bodies are filled in.
  virtual bool wants(const Contact& contact) const = 0;
  virtual void report(const Contact& contact) = 0;
};

/// Turns a world's manifolds into contacts, one for each that moves.
class RigidContacts {
 public:
  RigidContacts(const BodyTable& table, RigidMotions& motions) : table_(table), motions_(motions) {}

  void read(btDispatcher& dispatcher, float seconds, ContactSink& sink);

 private:
  /// The point of a manifold that the solver pushed hardest, which speaks for the pair.
  struct Push {
    const btPersistentManifold* manifold = nullptr;
    const btManifoldPoint* point = nullptr;
    float impulse = 0;  ///< At all its points.
    Vec3 on_a{}, on_b{}, normal{};
    int place_a = 0, place_b = 0;  ///< In the world's array.
    bool is_new = false;           ///< The point began in this step.
  };

  static std::span<Push> gather(std::span<btPersistentManifold* const> manifolds, std::span<Push> pushes);
  void read(const Push& push, float seconds, ContactSink& sink);

  const BodyTable& table_;
  RigidMotions& motions_;
};

/// Turns deformable bodies' contacts, which make no manifold and last one substep, into one contact a pair.
class SoftContacts {
 public:
  SoftContacts(const BodyTable& table, RigidMotions& rigid) : table_(table), rigid_(rigid) {}

  void note_velocities(btDiscreteDynamicsWorld& world);
  void read(btDiscreteDynamicsWorld& world, ContactSink& sink);

 private:
  struct Noted {
    BodyId id = 0;
    const btSoftBody* body = nullptr;  ///< Set once it is known to be still in the world.
    const btSoftBody::Node* nodes = nullptr;
    std::size_t count = 0, first_velocity = 0;
  };
  struct NodeMotion {
    const btSoftBody* body = nullptr;  ///< Null for a node that is new.
    Vec3 velocity{};
  };
  struct Hit {
    const btCollisionObject *a = nullptr, *b = nullptr;
    Vec3 point{}, normal{}, velocity{};
  };

  void read(const btSoftBody& body);
  NodeMotion motion_of(const btSoftBody::Node* node) const;
  NodeMotion motion_of(const btSoftBody::Face& face, const btVector3& weights) const;
  void keep_if_fastest(const Hit& hit);

  const BodyTable& table_;
  RigidMotions& rigid_;
  std::vector<Noted> noted_;
  std::vector<Vec3> velocities_;
  std::vector<Hit> hits_;
};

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
