#include "listeners.hpp"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/TransformedShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyManifold.h>

#include <algorithm>

#include "knell/body_traits.hpp"

namespace knell::jolt {
namespace {

constexpr float touching_metres = 1e-3F;

/// The velocity that this step's gravity has already added, which would make what rests seem to hit. A body that was
/// asleep when the step began has had none and is quite still, even if another thread has woken it since.
JPH_INLINE JPH::Vec3 fall_of(const JPH::Body& body, JPH::Vec3Arg gravity_in_step) {
  if (!body.IsDynamic() || body.GetLinearVelocity() == JPH::Vec3::sZero()) return JPH::Vec3::sZero();
  const JPH::MotionProperties& motion = *body.GetMotionProperties();
  return motion.LockTranslation(gravity_in_step * motion.GetGravityFactor());
}

/// The velocity of the second body's material relative to the first's, around a manifold's base offset.
struct RelativeMotion {
  JPH::Vec3 at_base, spin;

  JPH::Vec3 at(JPH::Vec3Arg offset) const { return at_base + spin.Cross(offset); }
};

/// Jolt also reports pairs that it will not push apart.
bool is_solved(const JPH::Body& first, const JPH::Body& second, const JPH::ContactSettings& settings) {
  return !settings.mIsSensor &&
         ((first.IsDynamic() && settings.mInvMassScale1 != 0) || (second.IsDynamic() && settings.mInvMassScale2 != 0));
}

/// The point that is closing fastest speaks for the pair.
JPH_INLINE JPH::Vec3 fastest_point(const JPH::ContactPoints& points, JPH::Vec3Arg normal, JPH::Vec3Arg spin) {
  const JPH::Vec3 parting_slope = normal.Cross(spin);
  JPH::Vec3 fastest = points[0], least = fastest.DotV(parting_slope);
  for (JPH::uint index = 1; index < points.size(); ++index) {
    const JPH::Vec3 parting = points[index].DotV(parting_slope);
    fastest = JPH::Vec3::sSelect(fastest, points[index], JPH::Vec3::sLess(parting, least));
    least = JPH::Vec3::sMin(least, parting);
  }
  return fastest;
}

}  // namespace

void SoundListener::OnStep(const JPH::PhysicsStepListenerContext& step) {
  step_seconds_ = step.mDeltaTime;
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
  if (!is_solved(first, second, settings) || manifold.mRelativeContactPointsOn1.empty()) return;
  // Jolt's normal points from the first body to the second, so the second is `a`. Neither has been solved yet.
  const JPH::Vec3 normal = manifold.mWorldSpaceNormal;
  const JPH::Vec3 centre_a(second.GetCenterOfMassPosition() - manifold.mBaseOffset);
  const JPH::Vec3 centre_b(first.GetCenterOfMassPosition() - manifold.mBaseOffset);
  const JPH::Vec3 fall = fall_of(second, gravity_in_step_) - fall_of(first, gravity_in_step_);
  // What a belt or a turntable carries is not sliding on it. The turn is about the first body's centre.
  const JPH::Vec3 linear =
      second.GetLinearVelocity() - first.GetLinearVelocity() + settings.mRelativeLinearSurfaceVelocity;
  const JPH::Vec3 spin_a = second.GetAngularVelocity();
  const JPH::Vec3 spin_b = first.GetAngularVelocity() - settings.mRelativeAngularSurfaceVelocity;
  const RelativeMotion motion{linear - fall - spin_a.Cross(centre_a) + spin_b.Cross(centre_b), spin_a - spin_b};

  // On the surface that does not give.
  const JPH::Vec3 point =
      fastest_point(second.IsDynamic() ? manifold.mRelativeContactPointsOn1 : manifold.mRelativeContactPointsOn2,
                    normal, motion.spin);
  // Of two free bodies, the smaller is the one that may roll.
  const JPH::Vec3 nearer = JPH::Vec3::sSelect(
      centre_a, centre_b,
      JPH::Vec3::sLess((centre_b - point).DotV(centre_b - point), (centre_a - point).DotV(centre_a - point)));
  Contact contact{.point = from_jolt(JPH::Vec3(manifold.mBaseOffset + point)),
                  .normal = from_jolt(normal),
                  .velocity = from_jolt(motion.at(point)),
                  .travel = from_jolt(motion.at(!first.IsDynamic()   ? centre_a
                                                : second.IsDynamic() ? nearer
                                                                     : centre_b))};
  if (is_still(contact, table_.metres_per_unit()) || !physics_.wants(contact)) return;
  // A speculative contact is across a gap, which this step may not close.
  const float parting = (motion.at(point) + fall).Dot(normal);
  const float least_gap = std::min(parting, 0.0F) * step_seconds_ - manifold.mPenetrationDepth;
  if (least_gap * table_.metres_per_unit() > touching_metres) return;
  if (table_.is_character(first) || table_.is_character(second)) return;
  const auto describe = [&](const JPH::Body& body, JPH::SubShapeID piece) {
    ContactBody described = table_.describe(body, piece, contact.point);
    described.is_resting =
        body.IsDynamic() &&
        was_at_rest(from_jolt(body.GetLinearVelocity() - fall_of(body, gravity_in_step_)), table_.metres_per_unit());
    return described;
  };
  contact.a = describe(second, manifold.mSubShapeID2);
  contact.b = describe(first, manifold.mSubShapeID1);
  contact.carried = from_jolt(first.GetPointVelocity(manifold.mBaseOffset + point) - fall_of(first, gravity_in_step_));
  carry_on(contact, step_seconds_);
  physics_.report(contact);
}

namespace {

/// Jolt does not say which triangle or child a soft body touched, so a short ray finds it.
std::optional<JPH::SubShapeID> piece_at(const JPH::Body& body, Vec3 point, Vec3 reach) {
  JPH::RayCastResult hit;
  if (!body.GetTransformedShape().CastRay({JPH::RVec3(to_jolt(point + reach)), to_jolt(reach * -2)}, hit)) {
    return std::nullopt;
  }
  return hit.mSubShapeID2;
}

}  // namespace

JPH::SoftBodyValidateResult SoftListener::OnSoftBodyContactValidate(const JPH::Body& soft, const JPH::Body& other,
                                                                    JPH::SoftBodyContactSettings& settings) {
  return next_ != nullptr ? next_->OnSoftBodyContactValidate(soft, other, settings)
                          : JPH::SoftBodyValidateResult::AcceptContact;
}

// The vertices have been stopped by now, but the body's own velocity is still their mean from before the step. The
// other body's is not changed until every soft body has been solved.
void SoftListener::OnSoftBodyContactAdded(const JPH::Body& soft, const JPH::SoftBodyManifold& manifold) {
  if (next_ != nullptr) next_->OnSoftBodyContactAdded(soft, manifold);
  const JPH::RMat44 to_world = soft.GetCenterOfMassTransform();
  float fastest = min_soft_impact_speed / table_.metres_per_unit();
  const JPH::Body* struck = nullptr;
  Contact contact;
  for (const JPH::SoftBodyVertex& vertex : manifold.GetVertices()) {
    const JPH::Body* other =
        manifold.HasContact(vertex) ? bodies_.TryGetBody(manifold.GetContactBodyID(vertex)) : nullptr;
    if (other == nullptr) continue;
    const JPH::RVec3 point = to_world * manifold.GetLocalContactPoint(vertex);
    const JPH::Vec3 normal = to_world.Multiply3x3(-manifold.GetContactNormal(vertex));
    const JPH::Vec3 velocity = soft.GetLinearVelocity() - other->GetPointVelocity(point);
    const float closing = -velocity.Dot(normal);
    if (closing <= fastest) continue;
    fastest = closing;
    struck = other;
    contact = {.point = from_jolt(JPH::Vec3(point)),
               .normal = from_jolt(normal),
               .velocity = from_jolt(velocity),
               .carried = from_jolt(other->GetPointVelocity(point))};
  }
  if (struck == nullptr || table_.is_character(*struck)) return;
  contact.a = table_.describe(soft, std::nullopt);
  contact.b =
      table_.describe(*struck, piece_at(*struck, contact.point, contact.normal * (0.05F / table_.metres_per_unit())));
  physics_.report(contact);
}

}  // namespace knell::jolt
