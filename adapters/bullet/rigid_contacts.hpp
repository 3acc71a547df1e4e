#pragma once

#include <BulletCollision/BroadphaseCollision/btDispatcher.h>
#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>

#include <span>

#include "body_table.hpp"
#include "contact_sink.hpp"
#include "rigid_motions.hpp"

namespace knell::bullet {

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

}  // namespace knell::bullet
