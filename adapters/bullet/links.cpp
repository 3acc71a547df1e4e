#include "links.hpp"

#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>

#include "vectors.hpp"

namespace knell::bullet {

bool is_free_link(const btCollisionObject& body) {
  const btMultiBodyLinkCollider* link = btMultiBodyLinkCollider::upcast(&body);
  if (link == nullptr || link->m_multiBody == nullptr || body.isStaticOrKinematicObject()) return false;
  return link->m_link >= 0 || !link->m_multiBody->hasFixedBase();
}

float link_mass(const btCollisionObject& link) {
  const auto& own = static_cast<const btMultiBodyLinkCollider&>(link);
  const btMultiBody& whole = *own.m_multiBody;
  return static_cast<float>(own.m_link < 0 ? whole.getBaseMass() : whole.getLinkMass(own.m_link));
}

/// The base's motion, plus what each joint on the way adds.
RigidMotion link_motion(const btCollisionObject& link) {
  const auto& own = static_cast<const btMultiBodyLinkCollider&>(link);
  const btMultiBody& whole = *own.m_multiBody;
  const btVector3& centre = link.getWorldTransform().getOrigin();
  btVector3 angular = whole.getBaseOmega(), linear = whole.getBaseVel() + angular.cross(centre - whole.getBasePos());
  for (int index = own.m_link; index >= 0; index = whole.getParent(index)) {
    const btMultibodyLink& joint = whole.getLink(index);
    const btTransform& place = joint.m_cachedWorldTransform;
    for (int freedom = 0; freedom < joint.m_dofCount; ++freedom) {
      const btScalar speed = whole.getJointVelMultiDof(index)[freedom];
      const btVector3 turn = place.getBasis() * joint.getAxisTop(freedom) * speed;
      linear += place.getBasis() * joint.getAxisBottom(freedom) * speed + turn.cross(centre - place.getOrigin());
      angular += turn;
    }
  }
  return {from_bullet(centre), from_bullet(linear), from_bullet(angular), false};
}

}  // namespace knell::bullet
