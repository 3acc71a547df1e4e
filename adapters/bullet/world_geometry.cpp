#include "world_geometry.hpp"

#include <BulletCollision/BroadphaseCollision/btAxisSweep3.h>
#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletSoftBody/btSoftBody.h>
#include <LinearMath/btAabbUtil2.h>

#include "body_table.hpp"
#include "vectors.hpp"

namespace knell::bullet {
namespace {

/// The nearest hit on anything solid.
struct NearestSolid final : NearestPiece {
  NearestSolid(int ray_layers, BodyId own, const Physics& heard) : layers(ray_layers), skipped(own), physics(heard) {}

  bool needsCollision(btBroadphaseProxy* proxy) const override {
    const auto& body = *static_cast<const btCollisionObject*>(proxy->m_clientObject);
    const BodyId id = id_of(body);
    return (proxy->m_collisionFilterGroup & layers & ~btBroadphaseProxy::SensorTrigger) != 0 &&
           body.hasContactResponse() && id != skipped && !physics.is_listener(id);
  }

  int layers;
  BodyId skipped;
  const Physics& physics;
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
    } else if (body->getCollisionShape()->getShapeType() == BOX_SHAPE_PROXYTYPE) {
      try_box(*body);
    } else {
      btCollisionWorld::rayTestSingle(from, to, body, body->getCollisionShape(), body->getWorldTransform(), nearest);
    }
    return true;
  }

  /// Bullet's own cast at a convex shape is iterative, and goes clean through one that it starts within 1 cm of. Ways
  /// round a wall run closer than that, and most walls are boxes.
  void try_box(const btCollisionObject& body) const {
    const btTransform& pose = body.getWorldTransform();
    const btVector3 half = static_cast<const btBoxShape*>(body.getCollisionShape())->getHalfExtentsWithMargin();
    btScalar fraction = nearest.m_closestHitFraction;
    btVector3 inward;  // Zero from inside.
    if (!btRayAabb(pose.invXform(from.getOrigin()), pose.invXform(to.getOrigin()), -half, half, fraction, inward) ||
        inward.isZero())
      return;
    btCollisionWorld::LocalRayResult hit(&body, nullptr, pose.getBasis() * -inward, fraction);
    nearest.addSingleResult(hit, true);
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

PartPose pose_of(const btCollisionObject& body) {
  const btQuaternion turn = body.getWorldTransform().getRotation();
  const Vec3 axis = from_bullet({turn.x(), turn.y(), turn.z()});
  return {from_bullet(body.getWorldTransform().getOrigin()), {axis.x, axis.y, axis.z, static_cast<float>(turn.w())}};
}

}  // namespace

RayHit WorldGeometry::cast(const Ray& ray) const {
  const Vec3 end = ray.origin + ray.direction * ray.length;
  if (!is_finite(end) || end == ray.origin) return {};
  NearestSolid nearest(layers_, ray.ignore, physics_);
  walk_ray(*world_.getBroadphase(), to_bullet(ray.origin), to_bullet(end), nearest);
  if (!nearest.hasHit()) return {};
  const btCollisionObject& body = *nearest.m_collisionObject;
  const float distance = static_cast<float>(nearest.m_closestHitFraction) * ray.length;
  const Spot spot{.point = ray.origin + ray.direction * distance, .outwards = -ray.direction, .piece = nearest.piece};
  places_[id_of(body) % places_.size()].store(body.getWorldArrayIndex(), std::memory_order_relaxed);
  return {.distance = distance,
          .normal = normalized(from_bullet(nearest.normal), -ray.direction),
          .material = table.describe(body, spot).material,
          .body = id_of(body),
          .part = id_of(body)};
}

std::optional<PartPose> WorldGeometry::pose(PartId part) const {
  const btCollisionObjectArray& bodies = world_.getCollisionObjectArray();
  std::atomic<int>& last_place = places_[part % places_.size()];
  for (int tried = 0, first = last_place.load(std::memory_order_relaxed); tried < bodies.size(); ++tried) {
    const int place = (first + tried) % bodies.size();
    if (id_of(*bodies[place]) != part) continue;
    last_place.store(place, std::memory_order_relaxed);
    return pose_of(*bodies[place]);
  }
  return std::nullopt;
}

std::optional<std::size_t> WorldGeometry::changes(std::uint64_t& cursor, std::span<ChangedBox> boxes) const {
  const NearestSolid filter(layers_, 0, physics_);
  return watcher.changes(cursor, boxes, [&](const auto& see) {
    for (int place = 0; place < world_.getNumCollisionObjects(); ++place) {
      btCollisionObject& body = *world_.getCollisionObjectArray()[place];
      btBroadphaseProxy* proxy = body.getBroadphaseHandle();
      if (proxy == nullptr || !filter.needsCollision(proxy)) continue;
      // The proxy's own bounds are those from before the step.
      btVector3 low, high;
      body.getCollisionShape()->getAabb(body.getWorldTransform(), low, high);
      see(static_cast<std::size_t>(place), {id_of(body), pose_of(body), {from_bullet(low), from_bullet(high)}});
    }
  });
}

}  // namespace knell::bullet
