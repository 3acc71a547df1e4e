#pragma once

#include <btBulletDynamicsCommon.h>

#include <memory>
#include <span>

#include "knell/material.hpp"
#include "knell/mesh.hpp"

namespace knell::bullet {

/// Metres. A margin rounds edges, which leaves a groove between two obstacles.
inline constexpr float obstacle_margin = 1e-3F;

/// A box or a mesh that bodies cannot move.
class Obstacle {
 public:
  Obstacle(Vec3 min, Vec3 max, const MaterialDesc& material);
  /// The corners are finite.
  Obstacle(std::span<const MeshTriangle> triangles, const MaterialDesc& material);

  btRigidBody& body() { return *body_; }
  float lowest() const;
  void set_target(const btTransform& from_added) { target_ = from_added * added_; }
  /// Moves by its share of the way that is left, in the first of `steps` steps. False if it stays where it is.
  bool advance(int steps, float step_seconds);

 private:
  void make_body(const MaterialDesc& material);

  std::unique_ptr<btTriangleMesh> mesh_;
  std::unique_ptr<btCollisionShape> shape_;
  std::unique_ptr<btRigidBody> body_;
  btTransform added_ = btTransform::getIdentity(), target_ = btTransform::getIdentity();
};

}  // namespace knell::bullet
