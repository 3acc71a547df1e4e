#pragma once

#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>
#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include <span>
#include <vector>

#include "body_table.hpp"

namespace knell::bullet {

/// Where contacts go.
class ContactSink {
 public:
  virtual ~ContactSink() = default;
  /// Asked before the contact's bodies are filled in.
  virtual bool wants(const Contact& contact) const = 0;
  virtual void report(const Contact& contact) = 0;
};

/// How a rigid body was moving before the solver ran.
struct Motion {
  Vec3 centre{}, linear{}, angular{};
  bool is_fixed = true;  ///< The solver cannot move it.

  Vec3 at(Vec3 point) const { return linear + cross(angular, point - centre); }
};

/// Turns a world's manifolds into contacts, one for each that moves.
class RigidContacts {
 public:
  explicit RigidContacts(const BodyTable& table) : table_(table) {}

  void note_velocities(btDiscreteDynamicsWorld& world);
  void read(btDispatcher& dispatcher, float seconds, ContactSink& sink) const;
  Motion motion_of(const btCollisionObject& body) const { return motion_of(body, body.getWorldArrayIndex()); }

 private:
  /// What is kept of the body at one index of the world's array.
  struct Noted {
    const btCollisionObject* body = nullptr;
    Motion motion{};
  };

  /// The point of a manifold that the solver pushed hardest, which speaks for the pair.
  struct Push {
    const btPersistentManifold* manifold = nullptr;
    const btManifoldPoint* point = nullptr;
    float impulse = 0;  ///< At all its points.
    Vec3 on_a{}, on_b{}, normal{};
    int place_a = 0, place_b = 0;  ///< In the world's array.
  };

  Motion motion_of(const btCollisionObject& body, int place) const {
    // The solver does not change what it cannot move, and a new body has no past.
    const bool is_noted = place >= 0 && place < std::ssize(noted_) && noted_[place].body == &body;
    return is_noted ? noted_[place].motion : present_motion(body);
  }
  static Motion present_motion(const btCollisionObject& body);
  static std::span<Push> gather(std::span<btPersistentManifold* const> manifolds, std::span<Push> pushes);
  void read(const Push& push, float seconds, ContactSink& sink) const;
  ContactBody side_of(const btCollisionObject& body, int mesh_part, int index) const;

  const BodyTable& table_;
  std::vector<Noted> noted_;
};

}  // namespace knell::bullet
