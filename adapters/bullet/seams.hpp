#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>
#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>

namespace knell::bullet {

/// Bullet meets each triangle and box alone, so a body trips, and is heard to, on the seams of a flat floor. This turns
/// a contact with an edge into one with the face, wherever the surface goes on level beyond that edge. The world's
/// obstacles are boxes and `btTriangleMesh`es.
void smooth_seams(const btCollisionWorld& world, btPersistentManifold& manifold);

}  // namespace knell::bullet
