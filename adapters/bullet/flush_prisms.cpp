#include "flush_prisms.hpp"

#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletSoftBody/btSoftBody.h>
#include <BulletSoftBody/btSoftRigidCollisionAlgorithm.h>

#include <new>

#include "obstacle.hpp"

namespace knell::bullet {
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
