#include "seams.hpp"

#include <btBulletCollisionCommon.h>

#include <cmath>
#include <optional>

namespace knell::bullet {
namespace {

constexpr btScalar level_within = 0.01F;  // Metres.

/// A contact as an obstacle sees it.
struct ObstacleTouch {
  const btCollisionObject& obstacle;
  btVector3 point, normal;  ///< The normal points at the body.
  btVector3 body_centre;
  int triangle;
};

/// Whether `face`, a normal, looks towards the body, and the surface goes on past the edge that is touched.
bool is_seam(const btCollisionWorld& world, const ObstacleTouch& touch, const btVector3& face) {
  const btVector3 outwards = touch.normal - face * touch.normal.dot(face);
  if (outwards.length2() < 1e-3F || face.dot(touch.body_centre - touch.point) <= 0) return false;
  const btVector3 beyond = touch.point + outwards.normalized() * (2 * level_within);
  btCollisionWorld::ClosestRayResultCallback probe(beyond + face * (5 * level_within), beyond - face * level_within);
  probe.m_collisionFilterMask = btBroadphaseProxy::StaticFilter;
  world.rayTest(probe.m_rayFromWorld, probe.m_rayToWorld, probe);
  return probe.hasHit() && probe.m_hitNormalWorld.dot(face) > 0.99F &&
         face.dot(probe.m_hitPointWorld - beyond) < level_within;
}

btVector3 triangle_normal(const btCollisionObject& obstacle, int triangle) {
  const auto& shape = static_cast<const btBvhTriangleMeshShape&>(*obstacle.getCollisionShape());
  const btIndexedMesh& mesh = static_cast<const btTriangleMesh*>(shape.getMeshInterface())->getIndexedMeshArray()[0];
  // Each triangle was added with three vertices of its own.
  const btVector3* corners = reinterpret_cast<const btVector3*>(mesh.m_vertexBase) + std::ptrdiff_t{3} * triangle;
  return obstacle.getWorldTransform().getBasis() *
         (corners[1] - corners[0]).cross(corners[2] - corners[0]).safeNormalize();
}

std::optional<btVector3> face_across_seam(const btCollisionWorld& world, const ObstacleTouch& touch) {
  const btCollisionShape& shape = *touch.obstacle.getCollisionShape();
  if (shape.isConcave()) {
    if (touch.triangle < 0) return std::nullopt;  // A fast body's predicted contact has none.
    const btVector3 face = triangle_normal(touch.obstacle, touch.triangle);
    for (const btVector3& side : {face, -face}) {
      if (is_seam(world, touch, side)) return side;
    }
    return std::nullopt;
  }
  const btTransform& place = touch.obstacle.getWorldTransform();
  const btVector3 local = place.invXform(touch.point),
                  half = static_cast<const btBoxShape&>(shape).getHalfExtentsWithMargin();
  for (int axis = 0; axis < 3; ++axis) {
    const btVector3 face = place.getBasis().getColumn(axis) * (local[axis] < 0 ? -1 : 1);
    if (half[axis] - std::abs(local[axis]) < level_within && is_seam(world, touch, face)) return face;
  }
  return std::nullopt;
}

}  // namespace

void smooth_seams(const btCollisionWorld& world, btPersistentManifold& manifold) {
  const btCollisionObject &a = *manifold.getBody0(), &b = *manifold.getBody1();
  if (a.isStaticObject() == b.isStaticObject() || !(a.isActive() || b.isActive())) return;
  const bool a_moves = b.isStaticObject();
  const btCollisionObject &body = a_moves ? a : b, &obstacle = a_moves ? b : a;
  const btVector3& centre = body.getWorldTransform().getOrigin();
  const btScalar way = a_moves ? 1 : -1;
  for (int index = 0; index < manifold.getNumContacts(); ++index) {
    btManifoldPoint& point = manifold.getContactPoint(index);
    btVector3& on_body = a_moves ? point.m_positionWorldOnA : point.m_positionWorldOnB;
    btVector3& on_obstacle = a_moves ? point.m_positionWorldOnB : point.m_positionWorldOnA;
    const auto face = face_across_seam(world, {obstacle, on_obstacle, point.m_normalWorldOnB * way, centre,
                                               a_moves ? point.m_index1 : point.m_index0});
    if (!face) continue;
    // A ball can touch a face only at its lowest point; anywhere else, its spin would make it hop.
    if (body.getCollisionShape()->getShapeType() == SPHERE_SHAPE_PROXYTYPE)
      on_body = centre - *face * centre.distance(on_body);
    point.m_normalWorldOnB = *face * way;
    point.m_distance1 = face->dot(on_body - on_obstacle);
    on_obstacle = on_body - *face * point.m_distance1;
    point.m_localPointA = a.getWorldTransform().invXform(point.m_positionWorldOnA);
    point.m_localPointB = b.getWorldTransform().invXform(point.m_positionWorldOnB);
  }
}

}  // namespace knell::bullet
