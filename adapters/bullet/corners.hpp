#pragma once

#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>

namespace knell::bullet {

/// Bullet finds one point a step between a box and a triangle, so a crate lands on that point and tumbles, however flat
/// it falls. This adds each corner of the box that touches the same level surface of the mesh.
void add_touching_corners(btPersistentManifold& manifold);

}  // namespace knell::bullet
