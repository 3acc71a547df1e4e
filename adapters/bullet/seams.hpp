#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionDispatcher.h>
#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>

namespace knell::bullet {

/// Bullet meets each triangle and box alone, so a body trips, and is heard to, on the seams of a flat floor. This turns
/// a contact with an edge into one with the face, wherever the surface goes on level beyond that edge.
class SeamlessDispatcher final : public btCollisionDispatcher {
 public:
  using btCollisionDispatcher::btCollisionDispatcher;

  void dispatchAllCollisionPairs(btOverlappingPairCache* pairs, const btDispatcherInfo& info,
                                 btDispatcher* dispatcher) override;

  /// Set it before the first step. Its obstacles are boxes and `btTriangleMesh`es.
  const btCollisionWorld* world = nullptr;
};

}  // namespace knell::bullet
