#pragma once

#include <BulletSoftBody/btSoftBody.h>

#include <vector>

#include "body_table.hpp"
#include "contact_sink.hpp"
#include "rigid_motions.hpp"

namespace knell::bullet {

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

}  // namespace knell::bullet
