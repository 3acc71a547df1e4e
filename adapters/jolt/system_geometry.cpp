#include "system_geometry.hpp"

#include <Jolt/Physics/Body/BodyLock.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>

namespace knell::jolt {
namespace {

class SolidFilter final : public JPH::BodyFilter {
 public:
  SolidFilter(BodyId own, BodyId listener) : own_(own), listener_(listener) {}
  bool ShouldCollide(const JPH::BodyID& body) const override { return id_of(body) != own_ && id_of(body) != listener_; }
  bool ShouldCollideLocked(const JPH::Body& body) const override { return !body.IsSensor(); }

 private:
  BodyId own_, listener_;
};

}  // namespace

RayHit SystemGeometry::cast(const Ray& ray) const {
  if (!is_finite(ray.origin + ray.direction * ray.length)) return {};
  const JPH::RRayCast line{JPH::RVec3(to_jolt(ray.origin)), to_jolt(ray.direction * ray.length)};
  JPH::ClosestHitCollisionCollector<JPH::CastRayCollector> nearest;
  system_.GetNarrowPhaseQuery().CastRay(line, ray_settings_, nearest, {}, layers_,
                                        SolidFilter(ray.ignore, physics_.listener_body()));
  if (!nearest.HadHit()) return {};
  const JPH::RayCastResult& hit = nearest.mHit;
  const JPH::BodyLockRead lock(system_.GetBodyLockInterface(), hit.mBodyID);
  if (!lock.Succeeded()) return {};
  const JPH::Body& body = lock.GetBody();
  return {.distance = hit.mFraction * ray.length,
          .normal = from_jolt(body.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, line.GetPointOnRay(hit.mFraction))),
          .material = table.describe(body, hit.mSubShapeID2).material,
          .body = id_of(hit.mBodyID)};
}

}  // namespace knell::jolt
