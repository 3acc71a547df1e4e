#include "obstacle.hpp"

#include <cmath>

#include "vectors.hpp"

namespace knell::bullet {

Obstacle::Obstacle(Vec3 min, Vec3 max, const MaterialDesc& material) {
  btVector3 half = to_bullet(max - min).absolute() / 2;
  half.setMax({1e-3F, 1e-3F, 1e-3F});
  shape_ = std::make_unique<btBoxShape>(half);
  shape_->setMargin(obstacle_margin);
  added_.setOrigin(to_bullet(lerp(min, max, 0.5F)));
  make_body(material);
}

Obstacle::Obstacle(std::span<const MeshTriangle> triangles, const MaterialDesc& material)
    : mesh_(std::make_unique<btTriangleMesh>()) {
  for (const MeshTriangle& triangle : triangles) {
    const auto& [a, b, c] = triangle.corners;
    mesh_->addTriangle(to_bullet(a), to_bullet(b), to_bullet(c));
  }
  const bool fits_quantized_tree = triangles.size() < (1U << 21U);
  shape_ = std::make_unique<btBvhTriangleMeshShape>(mesh_.get(), fits_quantized_tree);
  make_body(material);
}

void Obstacle::make_body(const MaterialDesc& material) {
  target_ = added_;
  body_ = std::make_unique<btRigidBody>(0, nullptr, shape_.get());
  body_->setCenterOfMassTransform(added_);
  // Bullet multiplies the two sides' numbers. A hard floor leaves a body its own bounce, and a soft one takes it.
  body_->setFriction(std::sqrt(material.friction));
  body_->setRestitution(std::max(material.timbre.hardness, material.restitution));
}

float Obstacle::lowest() const {
  btVector3 low, high;
  body_->getAabb(low, high);
  return static_cast<float>(low.y());
}

bool Obstacle::advance(int steps, float step_seconds) {
  constexpr float fastest_push = 20;  // Metres, or radians, a second.
  const btTransform from = body_->getWorldTransform();
  btVector3 linear(0, 0, 0), angular(0, 0, 0);
  const bool moves = !(from == target_);
  if (moves) {
    btTransformUtil::calculateVelocity(from, target_, step_seconds * static_cast<float>(steps), linear, angular);
    const bool jumps = linear.length() > fastest_push || angular.length() > fastest_push;
    btTransform to = target_;
    if (!jumps && steps > 1) btTransformUtil::integrateTransform(from, linear, angular, step_seconds, to);
    if (jumps) linear = angular = {0, 0, 0};
    // The solver reads the velocity only of what is flagged as kinematic.
    body_->setCollisionFlags(body_->getCollisionFlags() | btCollisionObject::CF_KINEMATIC_OBJECT);
    body_->setCenterOfMassTransform(to);
  }
  body_->setLinearVelocity(linear);
  body_->setAngularVelocity(angular);
  return moves;
}

}  // namespace knell::bullet
