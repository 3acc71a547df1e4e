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

/// How a body was moving before the solver ran.
struct RigidMotion {
  Vec3 centre{};  ///< Of mass.
  Vec3 linear{}, angular{};
  bool is_fixed = true;  ///< The solver cannot move it, though the game may.

  Vec3 at(Vec3 point) const { return linear + cross(angular, point - centre); }
};

/// Turns a world's manifolds into contacts, one for each that moves.
class RigidContacts {
 public:
  explicit RigidContacts(const BodyTable& table) : table_(table) {}

  void note_velocities(btDiscreteDynamicsWorld& world);
  void read(btDispatcher& dispatcher, float seconds, ContactSink& sink);
  /// From before the solver ran.
  RigidMotion motion_of(const btCollisionObject& body) { return motion_of(body, body.getWorldArrayIndex()); }

 private:
  /// What is kept of the body at one index of the world's array.
  struct Noted {
    const btCollisionObject* body = nullptr;
    RigidMotion motion{};
  };

  /// The point of a manifold that the solver pushed hardest, which speaks for the pair.
  struct Push {
    const btPersistentManifold* manifold = nullptr;
    const btManifoldPoint* point = nullptr;
    float impulse = 0;  ///< At all its points.
    Vec3 on_a{}, on_b{}, normal{};
    int place_a = 0, place_b = 0;  ///< In the world's array.
  };

  RigidMotion motion_of(const btCollisionObject& body, int place) {
    const bool is_in_place = place >= 0 && place < std::ssize(noted_) && noted_[place].body == &body;
    return is_in_place ? noted_[place].motion : motion_out_of_place(body);
  }
  RigidMotion motion_out_of_place(const btCollisionObject& body);
  bool was_moved_by_hand(const btCollisionObject& body, const RigidMotion& noted, float seconds) const;
  static std::span<Push> gather(std::span<btPersistentManifold* const> manifolds, std::span<Push> pushes);
  void read(const Push& push, float seconds, ContactSink& sink);

  const BodyTable& table_;
  std::vector<Noted> noted_;
  std::vector<const Noted*> by_address_;  ///< Sorted only in a step that needs it.
};

}  // namespace knell::bullet
