#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionCreateFunc.h>

namespace knell::bullet {

/// For a soft body Bullet makes each triangle of a mesh into a prism that stands 6 cm out of both its faces, inside a
/// margin. This collides a soft body with that prism moved back until it is flush. Register it for a soft body and a
/// convex hull, in a world that has no other hulls.
struct FlushPrisms final : btCollisionAlgorithmCreateFunc {
  btCollisionAlgorithm* CreateCollisionAlgorithm(btCollisionAlgorithmConstructionInfo& info,
                                                 const btCollisionObjectWrapper* soft,
                                                 const btCollisionObjectWrapper* prism) override;
};

}  // namespace knell::bullet
