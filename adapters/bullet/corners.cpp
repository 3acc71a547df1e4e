#include "corners.hpp"

#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <btBulletCollisionCommon.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "piece.hpp"

namespace knell::bullet {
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

}  // namespace knell::bullet
