#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionCreateFunc.h>
#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>
#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>

namespace knell::bullet {

/// Bullet meets each triangle and box alone, so a body trips, and is heard to, on the seams of a flat floor. This turns
/// a contact with an edge into one with the face, wherever the surface goes on level beyond that edge. The world's
/// obstacles are boxes and `btTriangleMesh`es.
void smooth_seams(const btCollisionWorld& world, btPersistentManifold& manifold);

/// Bullet finds one point a step between a box and a triangle, so a crate lands on that point and tumbles, however flat
/// it falls. This adds each corner of the box that touches the same level surface of the mesh.
void add_touching_corners(btPersistentManifold& manifold);

/// For a soft body Bullet makes each triangle of a mesh into a prism that stands 6 cm out of both its faces, inside a
/// margin. This collides a soft body with that prism moved back until it is flush. Register it for a soft body and a
/// convex hull, in a world that has no other hulls.
struct FlushPrisms final : btCollisionAlgorithmCreateFunc {
  btCollisionAlgorithm* CreateCollisionAlgorithm(btCollisionAlgorithmConstructionInfo& info,
                                                 const btCollisionObjectWrapper* soft,
                                                 const btCollisionObjectWrapper* prism) override;
};

}  // namespace knell::bullet
