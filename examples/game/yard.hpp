#pragma once

#include <btBulletDynamicsCommon.h>

#include <deque>

/// The ground, the crates on it and the wall behind them, in metres. Plain Bullet: it knows nothing of sound.
class Yard {
 public:
  static constexpr float crate_size = 0.6F;
  static constexpr float goal_height = 2.3F;
  static constexpr float wall_z = -2, wall_height = 4, door_left = 2.4F, door_right = 3.6F;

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
  btBoxShape wall_shape_{btVector3(15, wall_height / 2, 0.15F)};
  btRigidBody ground_{0, nullptr, &ground_shape_};
  btRigidBody left_wall_{0, nullptr, &wall_shape_}, right_wall_{0, nullptr, &wall_shape_};
  btBoxShape roof_shape_{btVector3(31, 0.15F, 3)};
  btRigidBody roof_{0, nullptr, &roof_shape_};
  std::deque<btRigidBody> crates_;
};
