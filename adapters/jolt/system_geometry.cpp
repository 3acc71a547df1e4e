#include "system_geometry.hpp"

#include <Jolt/Physics/Body/BodyLock.h>
#include <Jolt/Physics/Body/BodyLockMulti.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>

namespace knell::jolt {
namespace {

class SolidFilter final : public JPH::BodyFilter {
 public:
  SolidFilter(BodyId own, const Physics& physics) : own_(own), physics_(physics) {}
  bool ShouldCollide(const JPH::BodyID& body) const override {
    return id_of(body) != own_ && !physics_.is_listener(id_of(body));
  }
  bool ShouldCollideLocked(const JPH::Body& body) const override { return !body.IsSensor(); }

 private:
  BodyId own_;
  const Physics& physics_;
};

PartPose pose_of(const JPH::Body& body) {
  const JPH::Quat turn = body.GetRotation();
  return {from_jolt(JPH::Vec3(body.GetPosition())), {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()}};
}

}  // namespace

RayHit SystemGeometry::cast(const Ray& ray) const {
  if (!is_finite(ray.origin + ray.direction * ray.length)) return {};
  const JPH::RRayCast line{JPH::RVec3(to_jolt(ray.origin)), to_jolt(ray.direction * ray.length)};
  JPH::ClosestHitCollisionCollector<JPH::CastRayCollector> nearest;
  system_.GetNarrowPhaseQuery().CastRay(line, ray_settings_, nearest, {}, layers_, SolidFilter(ray.ignore, physics_));
  if (!nearest.HadHit()) return {};
  const JPH::RayCastResult& hit = nearest.mHit;
  const JPH::BodyLockRead lock(system_.GetBodyLockInterface(), hit.mBodyID);
  if (!lock.Succeeded()) return {};
  const JPH::Body& body = lock.GetBody();
  return {.distance = hit.mFraction * ray.length,
          .normal = from_jolt(body.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, line.GetPointOnRay(hit.mFraction))),
          .material = table.describe(body, hit.mSubShapeID2).material,
          .body = id_of(hit.mBodyID),
          .part = id_of(hit.mBodyID)};
}

std::optional<PartPose> SystemGeometry::pose(PartId part) const {
  const auto number = static_cast<JPH::uint32>(part);
  if ((number & JPH::BodyID::cBroadPhaseBit) != 0 || id_of(JPH::BodyID(number)) != part) return std::nullopt;
  const JPH::BodyLockRead lock(system_.GetBodyLockInterface(), JPH::BodyID(number));
  return lock.SucceededAndIsInBroadPhase() ? std::optional(pose_of(lock.GetBody())) : std::nullopt;
}

std::optional<std::size_t> SystemGeometry::changes(std::uint64_t& cursor, std::span<ChangedBox> boxes) const {
  const SolidFilter filter(0, physics_);
  system_.GetBodies(bodies_);
  // One lock for all, which is far cheaper than one each.
  const JPH::BodyLockMultiRead lock(system_.GetBodyLockInterface(), bodies_.data(), static_cast<int>(bodies_.size()));
  return watcher.changes(cursor, boxes, [&](const auto& see) {
    for (int index = 0; index < static_cast<int>(bodies_.size()); ++index) {
      const JPH::Body* body = lock.GetBody(index);
      if (body == nullptr || !body->IsInBroadPhase() || !layers_.ShouldCollide(body->GetObjectLayer())) continue;
      if (!filter.ShouldCollide(body->GetID()) || !filter.ShouldCollideLocked(*body)) continue;
      const JPH::AABox& bounds = body->GetWorldSpaceBounds();
      see(body->GetID().GetIndex(),
          {id_of(body->GetID()), pose_of(*body), {from_jolt(bounds.mMin), from_jolt(bounds.mMax)}});
    }
  });
}

}  // namespace knell::jolt
