#pragma once

#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>
#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include <functional>
#include <vector>

#include "body_table.hpp"

namespace knell::bullet {

using ContactSink = std::function<void(const Contact&)>;

/// How a rigid body was moving before the solver ran.
struct Motion {
  Vec3 centre{}, linear{}, angular{};

  Vec3 at(Vec3 point) const { return linear + cross(angular, point - centre); }
};

/// Turns a world's manifolds into contacts, one for each that moves.
class RigidContacts {
 public:
  explicit RigidContacts(const BodyTable& table) : table_(table) {}

  void note_velocities(btDiscreteDynamicsWorld& world);
  void read(btDispatcher& dispatcher, float seconds, const ContactSink& sink) const;
  Motion motion_of(const btCollisionObject& body) const;

 private:
  /// What is kept of the body at one index of the world's array.
  struct Noted {
    const btCollisionObject* body = nullptr;
    Motion motion{};
  };

  void read(const btPersistentManifold& manifold, float seconds, const ContactSink& sink) const;
  ContactBody side_of(const btCollisionObject& body, int mesh_part, int index) const;

  const BodyTable& table_;
  std::vector<Noted> noted_;
};

}  // namespace knell::bullet
