#pragma once

#include <btBulletDynamicsCommon.h>

#include <memory>

#include "knell/material.hpp"
#include "knell/simulation.hpp"
#include "world.hpp"

namespace knell::bullet {

/// Refuses a body that Bullet could not simulate.
Status check_body(const BodyDesc& desc);

/// One of a simulation's bodies, in the world or out of it.
class Body {
 public:
  Body(const BodyDesc& desc, const MaterialDesc& material);

  const BodyDesc& desc() const { return desc_; }
  /// Null while it is out of the world.
  btCollisionObject* object() const { return object_.get(); }
  /// Makes the Bullet object anew: with the speed that it was added with, or at rest.
  void spawn(const btTransform& place, bool launched, World& world);
  void despawn();
  BodyPose pose() const;
  btTransform place() const;
  /// Of a body in the world. A soft one's surface never stops trembling, so only its centre counts.
  float speed() const;
  /// Slows a ball that is touching something, as rolling resistance does.
  void resist_rolling(float seconds);

 private:
  std::unique_ptr<btRigidBody> make_rigid_body(const BodyDesc& desc, const btTransform& place) const;

  BodyDesc desc_;
  Vec3 size_;
  float mass_, friction_, restitution_;
  std::unique_ptr<btCollisionShape> shape_;
  std::unique_ptr<btCollisionObject> object_;
  BodyPose last_pose_;
};

}  // namespace knell::bullet
