#pragma once

#include "body_table.hpp"

#include <Jolt/Physics/Collision/ContactListener.h>
#include <Jolt/Physics/PhysicsStepListener.h>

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

}  // namespace knell::jolt
