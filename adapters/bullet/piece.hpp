#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>

namespace knell::bullet {

/// A mesh's triangle, or a compound's child (whose part is -1). An index of -1 is none.
struct Piece {
  int part = -1, index = -1;
};

/// A ray's nearest hit, with the piece that Bullet names for it.
struct NearestPiece : btCollisionWorld::RayResultCallback {
  btScalar addSingleResult(btCollisionWorld::LocalRayResult& hit, bool normal_is_in_world) override;

  btVector3 normal{0, 0, 0};
  Piece piece;
};

/// True for a compound with a mesh or a compound in it, of which Bullet names the innermost piece in place of the
/// child.
bool hides_its_children(const btCollisionShape& shape);
/// A ray against one body. Of a compound, the piece is always the child.
NearestPiece cast_at(const btCollisionObject& body, const btVector3& from, const btVector3& to);

}  // namespace knell::bullet
