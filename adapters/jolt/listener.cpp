#include "listener.hpp"

#include <Jolt/Physics/PhysicsSystem.h>

#include <limits>

namespace knell::jolt {
namespace {

/// A velocity field of rigid motion, around a manifold's base offset.
struct RigidMotion {
  JPH::Vec3 centre, at_base, angular;

  JPH::Vec3 at(JPH::Vec3Arg offset) const { return at_base + angular.Cross(offset); }
};

/// Jolt has already added this step's gravity, which under strong gravity would make what rests seem to hit.
inline RigidMotion motion_around(const JPH::Body& body, JPH::RVec3Arg base, JPH::Vec3Arg gravity_in_step) {
  JPH::Vec3 linear = body.GetLinearVelocity();
  if (body.IsDynamic() && body.IsActive()) linear -= gravity_in_step * body.GetMotionProperties()->GetGravityFactor();
  const JPH::Vec3 angular = body.GetAngularVelocity();
  return {linear, linear + angular.Cross(JPH::Vec3(base - body.GetCenterOfMassPosition())), angular};
}

}  // namespace

void SoundListener::OnStep(const JPH::PhysicsStepListenerContext& step) {
  gravity_in_step_ = step.mPhysicsSystem->GetGravity() * step.mDeltaTime;
}

JPH::ValidateResult SoundListener::OnContactValidate(const JPH::Body& first, const JPH::Body& second,
                                                     JPH::RVec3Arg offset, const JPH::CollideShapeResult& result) {
  return next_ != nullptr ? next_->OnContactValidate(first, second, offset, result)
                          : JPH::ValidateResult::AcceptAllContactsForThisBodyPair;
}

void SoundListener::OnContactAdded(const JPH::Body& first, const JPH::Body& second,
                                   const JPH::ContactManifold& manifold, JPH::ContactSettings& settings) {
  if (next_ != nullptr) next_->OnContactAdded(first, second, manifold, settings);
  report(first, second, manifold, settings);
}

void SoundListener::OnContactPersisted(const JPH::Body& first, const JPH::Body& second,
                                       const JPH::ContactManifold& manifold, JPH::ContactSettings& settings) {
  if (next_ != nullptr) next_->OnContactPersisted(first, second, manifold, settings);
  report(first, second, manifold, settings);
}

void SoundListener::OnContactRemoved(const JPH::SubShapeIDPair& pair) {
  if (next_ != nullptr) next_->OnContactRemoved(pair);
}

void SoundListener::report(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                           const JPH::ContactSettings& settings) {
  if (settings.mIsSensor || manifold.mRelativeContactPointsOn1.empty()) return;
  // Jolt's normal points from the first body to the second, so the second is `a`. Neither has been solved yet.
  const RigidMotion a = motion_around(second, manifold.mBaseOffset, gravity_in_step_);
  const RigidMotion b = motion_around(first, manifold.mBaseOffset, gravity_in_step_);
  // What a conveyor belt carries is not sliding on it.
  const JPH::Vec3 belt = settings.mRelativeLinearSurfaceVelocity;
  const RigidMotion relative{a.centre - b.centre, a.at_base - b.at_base + belt, a.angular - b.angular};

  // The point that is closing fastest speaks for the pair, on the surface that does not give.
  JPH::Vec3 point = JPH::Vec3::sZero();
  float least = std::numeric_limits<float>::infinity();
  for (const JPH::Vec3 each :
       second.IsDynamic() ? manifold.mRelativeContactPointsOn1 : manifold.mRelativeContactPointsOn2) {
    const float parting = relative.at(each).Dot(manifold.mWorldSpaceNormal);
    if (parting >= least) continue;
    least = parting;
    point = each;
  }
  const JPH::Vec3 travel =
      (second.IsDynamic() ? a.centre : a.at(point)) - (first.IsDynamic() ? b.centre : b.at(point)) + belt;
  Contact contact{.point = from_jolt(JPH::Vec3(manifold.mBaseOffset + point)),
                  .normal = from_jolt(manifold.mWorldSpaceNormal),
                  .velocity = from_jolt(relative.at(point)),
                  .travel = from_jolt(travel)};
  if (is_still(contact, table_.metres_per_unit()) || !physics_.wants(contact)) return;
  contact.a = table_.describe(second, manifold.mSubShapeID2);
  contact.b = table_.describe(first, manifold.mSubShapeID1);
  physics_.report(contact);
}

}  // namespace knell::jolt
