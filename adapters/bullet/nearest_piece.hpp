#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>

namespace knell::bullet {

/// A ray's nearest hit, with the triangle or child that it hit.
struct NearestPiece : btCollisionWorld::RayResultCallback {
  btScalar addSingleResult(btCollisionWorld::LocalRayResult& hit, bool normal_is_in_world) override {
    m_collisionObject = hit.m_collisionObject;
    normal = hit.m_hitNormalLocal;
    if (!normal_is_in_world) normal = m_collisionObject->getWorldTransform().getBasis() * normal;
    piece = hit.m_localShapeInfo != nullptr ? *hit.m_localShapeInfo : btCollisionWorld::LocalShapeInfo{-1, -1};
    return m_closestHitFraction = hit.m_hitFraction;
  }

  btVector3 normal{0, 0, 0};
  btCollisionWorld::LocalShapeInfo piece{-1, -1};
};

}  // namespace knell::bullet
