#include "piece.hpp"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>
#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionShapes/btCompoundShape.h>

namespace knell::bullet {
namespace {

/// A ray against some shapes of one body.
struct PieceSearch final : btDbvt::ICollide {
  PieceSearch(const btCollisionObject& searched, const btVector3& start, const btVector3& end)
      : body(searched), from(btMatrix3x3::getIdentity(), start), to(btMatrix3x3::getIdentity(), end) {}

  /// True if it is the nearest hit so far.
  bool hits(const btCollisionShape* shape, const btTransform& place) {
    const btScalar before = nearest.m_closestHitFraction;
    const btCollisionObjectWrapper placed(nullptr, shape, &body, place, -1, -1);
    btCollisionWorld::rayTestSingleInternal(from, to, &placed, nearest);
    return nearest.m_closestHitFraction < before;
  }

  void try_child(int index) {
    const auto& compound = static_cast<const btCompoundShape&>(*body.getCollisionShape());
    if (hits(compound.getChildShape(index), body.getWorldTransform() * compound.getChildTransform(index)))
      child = index;
  }

  using btDbvt::ICollide::Process;
  void Process(const btDbvtNode* leaf) override { try_child(leaf->dataAsInt); }

  const btCollisionObject& body;
  btTransform from, to;
  NearestPiece nearest;
  int child = -1;
};

}  // namespace

btScalar NearestPiece::addSingleResult(btCollisionWorld::LocalRayResult& hit, bool normal_is_in_world) {
  m_collisionObject = hit.m_collisionObject;
  normal = hit.m_hitNormalLocal;
  if (!normal_is_in_world) normal = m_collisionObject->getWorldTransform().getBasis() * normal;
  const btCollisionWorld::LocalShapeInfo* info = hit.m_localShapeInfo;
  piece = info != nullptr ? Piece{info->m_shapePart, info->m_triangleIndex} : Piece{};
  return m_closestHitFraction = hit.m_hitFraction;
}

bool hides_its_children(const btCollisionShape& shape) {
  if (!shape.isCompound()) return false;
  const auto& compound = static_cast<const btCompoundShape&>(shape);
  for (int child = 0; child < compound.getNumChildShapes(); ++child) {
    if (!compound.getChildShape(child)->isConvex()) return true;
  }
  return false;
}

NearestPiece cast_at(const btCollisionObject& body, const btVector3& from, const btVector3& to) {
  const btCollisionShape* shape = body.getCollisionShape();
  const btTransform& place = body.getWorldTransform();
  PieceSearch search(body, from, to);
  if (!shape->isCompound()) return search.hits(shape, place) ? search.nearest : NearestPiece{};
  const auto& compound = static_cast<const btCompoundShape&>(*shape);
  if (const btDbvt* tree = compound.getDynamicAabbTree()) {
    btDbvt::rayTest(tree->m_root, place.invXform(from), place.invXform(to), search);
  } else {
    for (int child = 0; child < compound.getNumChildShapes(); ++child) search.try_child(child);
  }
  search.nearest.piece = {.index = search.child};
  return search.nearest;
}

}  // namespace knell::bullet
