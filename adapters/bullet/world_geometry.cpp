#include "world_geometry.hpp"

#include <BulletCollision/BroadphaseCollision/btAxisSweep3.h>
#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <BulletSoftBody/btSoftBody.h>

#include <array>

#include "piece.hpp"
#include "vectors.hpp"

namespace knell::bullet {
namespace {

/// The nearest hit on anything solid.
struct NearestSolid final : NearestPiece {
  NearestSolid(int ray_layers, BodyId own, BodyId listener) : layers(ray_layers), skipped{own, listener} {}

  bool needsCollision(btBroadphaseProxy* proxy) const override {
    const auto& body = *static_cast<const btCollisionObject*>(proxy->m_clientObject);
    const BodyId id = id_of(body);
    return (proxy->m_collisionFilterGroup & layers & ~btBroadphaseProxy::SensorTrigger) != 0 &&
           body.hasContactResponse() && id != skipped[0] && id != skipped[1];
  }

  int layers;
  std::array<BodyId, 2> skipped;
};

/// Tries a ray on each body that a broadphase offers. `btCollisionWorld::rayTest()` would do, but all its callers share
/// one stack, so a cast on another thread would corrupt the game's own.
struct RayWalk final : btDbvt::ICollide, btBroadphaseAabbCallback {
  RayWalk(const btVector3& start, const btVector3& end, NearestSolid& result)
      : from(btMatrix3x3::getIdentity(), start), to(btMatrix3x3::getIdentity(), end), nearest(result) {}

  using btDbvt::ICollide::Process;
  void Process(const btDbvtNode* leaf) override { process(static_cast<const btBroadphaseProxy*>(leaf->data)); }

  bool process(const btBroadphaseProxy* proxy) override {
    auto* body = static_cast<btCollisionObject*>(proxy->m_clientObject);
    if (!nearest.needsCollision(body->getBroadphaseHandle())) return true;
    if (const btSoftBody* soft = btSoftBody::upcast(body)) {
      try_soft(*soft);
    } else {
      btCollisionWorld::rayTestSingle(from, to, body, body->getCollisionShape(), body->getWorldTransform(), nearest);
    }
    return true;
  }

  void try_soft(const btSoftBody& soft) const {
    btScalar fraction = 1;
    int face = -1;
    if (soft.rayFaceTest(from.getOrigin(), to.getOrigin(), fraction, face) == 0 ||
        fraction > nearest.m_closestHitFraction)
      return;
    btCollisionWorld::LocalRayResult hit(&soft, nullptr, soft.m_faces[face].m_normal, fraction);
    nearest.addSingleResult(hit, true);
  }

  btTransform from, to;
  NearestSolid& nearest;
};

/// A sweep-and-prune broadphase keeps a tree for rays, and shows it only to classes derived from it.
template <class Sweep>
struct SweepAccess : Sweep {
  static const btDbvtBroadphase* tree_of(const btBroadphaseInterface& broadphase) {
    const auto* sweep = dynamic_cast<const Sweep*>(&broadphase);
    return sweep != nullptr ? sweep->*&SweepAccess::m_raycastAccelerator : nullptr;
  }
};

const btDbvtBroadphase* tree_of(const btBroadphaseInterface& broadphase) {
  if (const auto* tree = dynamic_cast<const btDbvtBroadphase*>(&broadphase)) return tree;
  if (const auto* tree = SweepAccess<btAxisSweep3>::tree_of(broadphase)) return tree;
  return SweepAccess<bt32BitAxisSweep3>::tree_of(broadphase);
}

void walk_ray(btBroadphaseInterface& broadphase, const btVector3& from, const btVector3& to, NearestSolid& nearest) {
  RayWalk walk(from, to, nearest);
  if (const btDbvtBroadphase* tree = tree_of(broadphase)) {
    for (const btDbvt& set : tree->m_sets) btDbvt::rayTest(set.m_root, from, to, walk);  // On its caller's own stack.
    return;
  }
  btVector3 low = from, high = from;
  low.setMin(to);
  high.setMax(to);
  broadphase.aabbTest(low, high, walk);
}

}  // namespace

RayHit WorldGeometry::cast(const Ray& ray) const {
  const Vec3 end = ray.origin + ray.direction * ray.length;
  if (!is_finite(end) || end == ray.origin) return {};
  NearestSolid nearest(layers_, ray.ignore, physics_.listener_body());
  walk_ray(*world_.getBroadphase(), to_bullet(ray.origin), to_bullet(end), nearest);
  if (!nearest.hasHit()) return {};
  const btCollisionObject& body = *nearest.m_collisionObject;
  const float distance = static_cast<float>(nearest.m_closestHitFraction) * ray.length;
  const Spot spot{.point = ray.origin + ray.direction * distance, .outwards = -ray.direction, .piece = nearest.piece};
  return {.distance = distance,
          .normal = normalized(from_bullet(nearest.normal), -ray.direction),
          .material = table.describe(body, spot).material,
          .body = id_of(body)};
}

}  // namespace knell::bullet
