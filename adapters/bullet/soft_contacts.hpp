#pragma once

#include <BulletSoftBody/btSoftBody.h>

#include <vector>

#include "rigid_contacts.hpp"

namespace knell::bullet {

/// Turns deformable bodies' contacts, which make no manifold and last one substep, into one contact a pair.
class SoftContacts {
 public:
  explicit SoftContacts(const BodyTable& table) : table_(table) {}

  void note_velocities(btDiscreteDynamicsWorld& world);
  void read(btDiscreteDynamicsWorld& world, RigidContacts& rigid, ContactSink& sink);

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

  void read(const btSoftBody& body, RigidContacts& rigid);
  NodeMotion motion_of(const btSoftBody::Node* node) const;
  NodeMotion motion_of(const btSoftBody::Face& face, const btVector3& weights) const;
  void keep_if_fastest(const Hit& hit);

  const BodyTable& table_;
  std::vector<Noted> noted_;
  std::vector<Vec3> velocities_;
  std::vector<Hit> hits_;
};

}  // namespace knell::bullet
