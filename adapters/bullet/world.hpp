#pragma once

#include <BulletSoftBody/btDeformableMultiBodyDynamicsWorld.h>

#include <memory>

#include "contact_mending.hpp"
#include "contact_reader.hpp"

namespace knell::bullet {

inline constexpr double soft_step_seconds = 1.0 / 480;

/// A Bullet world with all that it needs, and its contacts read. The deformable kind is much slower.
class World {
 public:
  World(bool deformable, const BodyTable& table, ContactSink& sink);
  ~World();

  bool is_deformable() const { return soft_solver_ != nullptr; }
  btSoftBodyWorldInfo& soft_info() { return deformable().getWorldInfo(); }
  /// A rigid or a soft body, which must be removed before it is deleted.
  void add(btCollisionObject& body);
  void remove(btCollisionObject& body);
  /// Call after moving a body by hand.
  void moved(btCollisionObject& body) { world_->updateSingleAabb(&body); }
  /// The longest step that is stable.
  double longest_step() const { return is_deformable() ? soft_step_seconds : 1.0 / 120; }
  void step(double seconds);

 private:
  class MendingDispatcher;

  btDeformableMultiBodyDynamicsWorld& deformable() { return static_cast<btDeformableMultiBodyDynamicsWorld&>(*world_); }
  void make_deformable();

  FlushPrisms flush_prisms_;
  std::unique_ptr<btCollisionConfiguration> configuration_;
  std::unique_ptr<MendingDispatcher> dispatcher_;
  std::unique_ptr<btBroadphaseInterface> broadphase_;
  std::unique_ptr<btDeformableBodySolver> soft_solver_;
  std::unique_ptr<btConstraintSolver> solver_;
  std::unique_ptr<btDeformableLagrangianForce> soft_gravity_, elasticity_;
  std::unique_ptr<btDiscreteDynamicsWorld> world_;
  std::unique_ptr<ContactReader> reader_;
  bool bodies_changed_ = false;
};

}  // namespace knell::bullet
