#pragma once

#include "body_table.hpp"

#include <Jolt/Physics/Body/BodyLockInterface.h>
#include <Jolt/Physics/Collision/ContactListener.h>
#include <Jolt/Physics/PhysicsStepListener.h>
#include <Jolt/Physics/SoftBody/SoftBodyContactListener.h>

#include "knell/physics.hpp"

namespace knell::jolt {

/// Reports contacts from Jolt's job threads, after the game's own listener has had its say.
class SoundListener final : public JPH::ContactListener, public JPH::PhysicsStepListener {
 public:
  SoundListener(Physics& physics, const BodyTable& table, JPH::ContactListener* next)
      : physics_(physics), table_(table), next_(next) {}

  JPH::ContactListener* next() const { return next_; }

  void OnStep(const JPH::PhysicsStepListenerContext& step) override;
  JPH::ValidateResult OnContactValidate(const JPH::Body& first, const JPH::Body& second, JPH::RVec3Arg offset,
                                        const JPH::CollideShapeResult& result) override;
  void OnContactAdded(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                      JPH::ContactSettings& settings) override;
  void OnContactPersisted(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                          JPH::ContactSettings& settings) override;
  void OnContactRemoved(const JPH::SubShapeIDPair& pair) override;

 private:
  void report(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
              const JPH::ContactSettings& settings);

  Physics& physics_;
  const BodyTable& table_;
  JPH::ContactListener* next_;
  // Written before the step's contact jobs start.
  float step_seconds_ = 0;
  JPH::Vec3 gravity_in_step_ = JPH::Vec3::sZero();
};

/// Reports each soft body's hardest hit in a step, after the game's own listener has had its say.
class SoftListener final : public JPH::SoftBodyContactListener {
 public:
  SoftListener(Physics& physics, const BodyTable& table, const JPH::BodyLockInterfaceNoLock& bodies,
               JPH::SoftBodyContactListener* next)
      : physics_(physics), table_(table), bodies_(bodies), next_(next) {}

  JPH::SoftBodyContactListener* next() const { return next_; }

  JPH::SoftBodyValidateResult OnSoftBodyContactValidate(const JPH::Body& soft, const JPH::Body& other,
                                                        JPH::SoftBodyContactSettings& settings) override;
  void OnSoftBodyContactAdded(const JPH::Body& soft, const JPH::SoftBodyManifold& manifold) override;

 private:
  Physics& physics_;
  const BodyTable& table_;
  const JPH::BodyLockInterfaceNoLock& bodies_;
  JPH::SoftBodyContactListener* next_;
};

}  // namespace knell::jolt
