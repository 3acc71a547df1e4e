#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionObject.h>
#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include <optional>
#include <vector>

#include "knell/math.hpp"

namespace knell::bullet {

/// How a body was moving before the solver ran.
struct RigidMotion {
  Vec3 centre{};  ///< Of mass.
  Vec3 linear{}, angular{};
  bool is_fixed = true;  ///< The solver cannot move it, though the game may.
  float inverse_mass = 0;

  Vec3 at(Vec3 point) const { return linear + cross(angular, point - centre); }
};

/// Remembers how a world's rigid bodies were moving, since Bullet's solver overwrites that before anything can read it.
/// Where the game has added, placed or thrown a body since, it takes the solver's impulses back instead.
class RigidMotions {
 public:
  RigidMotions(btDiscreteDynamicsWorld& world, float metres_per_unit)
      : world_(world), metres_per_unit_(metres_per_unit) {}

  /// Call between two solves.
  void note();
  /// Call after a solve, before asking about it.
  void set_step(float seconds) { seconds_ = seconds; }
  /// `place` is the body's index in the world's array.
  RigidMotion of(const btCollisionObject& body, int place) {
    const bool is_in_place = place >= 0 && place < std::ssize(noted_) && noted_[place].body == &body;
    return is_in_place ? noted_[place].motion : motion_out_of_place(body);
  }
  RigidMotion of(const btCollisionObject& body) { return of(body, body.getWorldArrayIndex()); }
  /// True if the game has frozen the body or put it somewhere else since it was noted, or made a new one at its
  /// address.
  bool was_moved_by_hand(const btCollisionObject& body, const RigidMotion& noted) const;
  /// The body's motion now, less what this step's contacts and forces did to it. None for a link or a body on a joint,
  /// whose impulses Bullet does not keep.
  std::optional<RigidMotion> undone(const btCollisionObject& body);

 private:
  /// What is kept of the body at one index of the world's array.
  struct Noted {
    const btCollisionObject* body = nullptr;
    RigidMotion motion{};
  };
  /// The sum of what the solver gave a body. The angular impulse is about its centre before the step.
  struct Impulse {
    Vec3 linear{}, angular{};
    bool is_jointed = false;
  };

  RigidMotion motion_out_of_place(const btCollisionObject& body);
  void sum_impulses();

  btDiscreteDynamicsWorld& world_;
  float metres_per_unit_;
  float seconds_ = 0;
  std::vector<Noted> noted_;
  // These two are filled only in a step that needs them.
  std::vector<const Noted*> by_address_;
  std::vector<Impulse> impulses_;
};

/// False for any other kind of body, and for a link that is static, kinematic or a fixed base.
bool is_free_link(const btCollisionObject& body);

// Each takes a free link.
float link_mass(const btCollisionObject& link);
RigidMotion link_motion(const btCollisionObject& link);

}  // namespace knell::bullet
