#pragma once

#include "body_table.hpp"

#include <Jolt/Physics/Body/BodyLockInterface.h>
#include <Jolt/Physics/SoftBody/SoftBodyContactListener.h>

#include "knell/physics.hpp"

namespace knell::jolt {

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
