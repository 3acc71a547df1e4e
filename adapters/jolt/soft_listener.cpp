#include "soft_listener.hpp"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/TransformedShape.h>
#include <Jolt/Physics/SoftBody/SoftBodyManifold.h>

#include "knell/body_traits.hpp"

namespace knell::jolt {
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
