#pragma once

#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include <vector>

#include "knell/math.hpp"

namespace knell::bullet {

/// How a body was moving before the solver ran.
struct RigidMotion {
  Vec3 centre{};  ///< Of mass.
  Vec3 linear{}, angular{};
  bool is_fixed = true;  ///< The solver cannot move it, though the game may.

  Vec3 at(Vec3 point) const { return linear + cross(angular, point - centre); }
};

/// Remembers how a world's rigid bodies were moving, since Bullet's solver overwrites that before anything can read it.
class RigidMotions {
 public:
  explicit RigidMotions(float metres_per_unit) : metres_per_unit_(metres_per_unit) {}

  void note(btDiscreteDynamicsWorld& world);
  /// `place` is the body's index in the world's array.
  RigidMotion of(const btCollisionObject& body, int place) {
    const bool is_in_place = place >= 0 && place < std::ssize(noted_) && noted_[place].body == &body;
    return is_in_place ? noted_[place].motion : motion_out_of_place(body);
  }
  RigidMotion of(const btCollisionObject& body) { return of(body, body.getWorldArrayIndex()); }
  /// True if the game has frozen the body or put it somewhere else since it was noted, or made a new one at its
  /// address.
  bool was_moved_by_hand(const btCollisionObject& body, const RigidMotion& noted, float seconds) const;

 private:
  /// What is kept of the body at one index of the world's array.
  struct Noted {
    const btCollisionObject* body = nullptr;
    RigidMotion motion{};
  };

  RigidMotion motion_out_of_place(const btCollisionObject& body);

  float metres_per_unit_;
  std::vector<Noted> noted_;
  std::vector<const Noted*> by_address_;  ///< Sorted only in a step that needs it.
};

}  // namespace knell::bullet
