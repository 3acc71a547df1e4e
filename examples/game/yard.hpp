#pragma once

#include <btBulletDynamicsCommon.h>

#include <deque>

/// The ground and the crates on it, in metres. Plain Bullet: it knows nothing of sound.
class Yard {
 public:
  static constexpr float crate_size = 0.6F;
  static constexpr float goal_height = 2.3F;

  Yard();
  ~Yard();
  Yard(const Yard&) = delete;
  Yard& operator=(const Yard&) = delete;

  /// Null if the yard is full.
  const btRigidBody* drop(btVector3 place);
  void clear();
  void step(float seconds);
  /// True when a crate has come to rest across the line.
  bool reaches_goal() const;

  btDiscreteDynamicsWorld& world() { return world_; }
  const std::deque<btRigidBody>& crates() const { return crates_; }

 private:
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
  btBoxShape ground_shape_{btVector3(50, 1, 50)};
  btBoxShape crate_shape_{btVector3(1, 1, 1) * (crate_size / 2)};
  btRigidBody ground_{0, nullptr, &ground_shape_};
  std::deque<btRigidBody> crates_;
};
