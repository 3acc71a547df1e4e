#include "contact_mending.hpp"

#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletSoftBody/btSoftBody.h>
#include <BulletSoftBody/btSoftRigidCollisionAlgorithm.h>
#include <btBulletCollisionCommon.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <new>
#include <optional>
#include <span>

#include "body_table.hpp"
#include "obstacle.hpp"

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

namespace {

constexpr btScalar parallel_above = 0.99F;  // A cosine.

struct CornerTouch {
  btVector3 on_mesh;
  btScalar gap;
  int triangle;
};

/// Of the face that looks most nearly along `way`, in the box's space.
std::array<btVector3, 4> face_corners(const btBoxShape& box, const btVector3& way) {
  const int axis = way.closestAxis();
  std::array<btVector3, 4> corners;
  for (std::size_t index = 0; index < corners.size(); ++index) {
    corners[index] = box.getHalfExtentsWithMargin();
    corners[index][axis] *= way[axis] < 0 ? -1.0F : 1.0F;
    corners[index][(axis + 1) % 3] *= index % 2 == 0 ? -1.0F : 1.0F;
    corners[index][(axis + 2) % 3] *= index / 2 == 0 ? -1.0F : 1.0F;
  }
  return corners;
}

/// Nothing if the corner is clear of the plane of the known contact, or the mesh does not go on level under it.
std::optional<CornerTouch> corner_touch(const btPersistentManifold& manifold, const btManifoldPoint& known,
                                        const btVector3& corner) {
  constexpr btScalar level_metres = 0.005F;
  const btVector3 &normal = known.m_normalWorldOnB, point = manifold.getBody0()->getWorldTransform() * corner;
  const btScalar height = normal.dot(point - known.m_positionWorldOnB);
  if (height > manifold.getContactBreakingThreshold()) return std::nullopt;
  const btVector3 from = point - normal * (height - level_metres), to = from - normal * (2 * level_metres);
  const NearestPiece hit = cast_at(*manifold.getBody1(), from, to);
  if (!hit.hasHit() || hit.normal.dot(normal) < parallel_above) return std::nullopt;
  const btVector3 on_mesh = from.lerp(to, hit.m_closestHitFraction);
  return CornerTouch{on_mesh, normal.dot(point - on_mesh), hit.piece.index};
}

/// A manifold holds four points, so a whole face's corners need the places of those between them.
void make_room_for_face(btPersistentManifold& manifold, std::span<const btVector3> corners, const btVector3& normal) {
  for (int index = manifold.getNumContacts() - 1; index >= 0; --index) {
    const btManifoldPoint& point = manifold.getContactPoint(index);
    const bool is_corner = std::ranges::any_of(corners, [&](const btVector3& corner) {
      return corner.distance(point.m_localPointA) < manifold.getContactBreakingThreshold();
    });
    if (!is_corner && point.m_normalWorldOnB.dot(normal) > parallel_above) manifold.removeContactPoint(index);
  }
}

void add_touches(btPersistentManifold& manifold, std::span<const std::optional<CornerTouch>> touches,
                 const btVector3& normal) {
  const auto whole = [](const btCollisionObject* body) {
    return btCollisionObjectWrapper(nullptr, body->getCollisionShape(), body, body->getWorldTransform(), -1, -1);
  };
  const btCollisionObjectWrapper box = whole(manifold.getBody0()), mesh = whole(manifold.getBody1());
  btManifoldResult result(&box, &mesh);
  result.setPersistentManifold(&manifold);
  result.setShapeIdentifiersA(-1, -1);
  for (const std::optional<CornerTouch>& touch : touches) {
    if (!touch) continue;
    result.setShapeIdentifiersB(0, touch->triangle);
    result.addContactPoint(normal, touch->on_mesh, touch->gap);
  }
}

}  // namespace

void add_touching_corners(btPersistentManifold& manifold) {
  const btCollisionObject &box = *manifold.getBody0(), &mesh = *manifold.getBody1();  // Bullet puts a mesh second.
  if (manifold.getNumContacts() == 0 || !box.isActive() || !mesh.getCollisionShape()->isConcave() ||
      box.getCollisionShape()->getShapeType() != BOX_SHAPE_PROXYTYPE) {
    return;
  }
  const btManifoldPoint* points = &manifold.getContactPoint(0);
  const btManifoldPoint deepest =
      *std::ranges::min_element(points, points + manifold.getNumContacts(), {}, &btManifoldPoint::m_distance1);
  if (deepest.m_index1 < 0) return;  // A fast body's predicted contact.
  const btVector3& normal = deepest.m_normalWorldOnB;
  const auto corners = face_corners(static_cast<const btBoxShape&>(*box.getCollisionShape()),
                                    -normal * box.getWorldTransform().getBasis());
  std::array<std::optional<CornerTouch>, 4> touches;
  std::ranges::transform(corners, touches.begin(),
                         [&](const btVector3& corner) { return corner_touch(manifold, deepest, corner); });

  if (std::ranges::all_of(touches, [](const auto& touch) { return touch.has_value(); })) {
    make_room_for_face(manifold, corners, normal);
  }
  add_touches(manifold, touches, normal);
}

namespace {

struct FlushPrismAlgorithm final : btSoftRigidCollisionAlgorithm {
  using btSoftRigidCollisionAlgorithm::btSoftRigidCollisionAlgorithm;

  void processCollision(const btCollisionObjectWrapper* soft, const btCollisionObjectWrapper* prism,
                        const btDispatcherInfo& info, btManifoldResult* result) override {
    // Bullet made the hull for this pair alone, and has no other way to set its margin.
    auto* hull = const_cast<btConvexHullShape*>(static_cast<const btConvexHullShape*>(prism->getCollisionShape()));
    hull->setMargin(obstacle_margin);
    // Its points are the three corners on one side, then on the other.
    const btVector3 *corners = hull->getUnscaledPoints(), out = (corners[0] - corners[3]) / 2;
    const btSoftBody& body = *btSoftBody::upcast(soft->getCollisionObject());
    const btVector3 centre = prism->getWorldTransform().invXform((body.m_bounds[0] + body.m_bounds[1]) / 2);
    const bool in_front = out.dot(centre - (corners[0] - out)) > 0;
    const btTransform back(btMatrix3x3::getIdentity(), in_front ? -out : out),
        place = prism->getWorldTransform() * back;
    const btCollisionObjectWrapper flush(nullptr, hull, prism->getCollisionObject(), place, back, prism->m_partId,
                                         prism->m_index);
    btSoftRigidCollisionAlgorithm::processCollision(soft, &flush, info, result);
  }
};

}  // namespace

btCollisionAlgorithm* FlushPrisms::CreateCollisionAlgorithm(btCollisionAlgorithmConstructionInfo& info,
                                                            const btCollisionObjectWrapper* soft,
                                                            const btCollisionObjectWrapper* prism) {
  void* memory = info.m_dispatcher1->allocateCollisionAlgorithm(sizeof(FlushPrismAlgorithm));
  return new (memory) FlushPrismAlgorithm(nullptr, info, soft, prism, false);
}

}  // namespace knell::bullet
