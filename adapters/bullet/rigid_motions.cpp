#include "rigid_motions.hpp"

#include <BulletDynamics/ConstraintSolver/btTypedConstraint.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>

#include <algorithm>

#include "vectors.hpp"

namespace knell::bullet {
namespace {

RigidMotion present_motion(const btCollisionObject& body) {
  const btRigidBody* rigid = btRigidBody::upcast(&body);
  if (rigid == nullptr && is_free_link(body)) return link_motion(body);
  // The solver takes a static body to be still, whatever velocity it was left with.
  if (rigid == nullptr || (body.isStaticObject() && !body.isKinematicObject())) return {};
  return {from_bullet(rigid->getCenterOfMassPosition()), from_bullet(rigid->getLinearVelocity()),
          from_bullet(rigid->getAngularVelocity()), body.isKinematicObject(), static_cast<float>(rigid->getInvMass())};
}

}  // namespace

void RigidMotions::note() {
  noted_.assign(static_cast<std::size_t>(world_.getNumCollisionObjects()), {});
  impulses_.clear();
  impulses_.reserve(noted_.capacity());
  by_address_.clear();
  by_address_.reserve(noted_.capacity());
  const btAlignedObjectArray<btRigidBody*>& bodies = world_.getNonStaticRigidBodies();
  for (int index = 0; index < bodies.size(); ++index) {
    const btRigidBody& body = *bodies[index];
    const int place = body.getWorldArrayIndex();
    // The solver does not change what it cannot move, so that needs no note.
    if (place < 0 || place >= std::ssize(noted_) || body.isStaticOrKinematicObject()) continue;
    noted_[place] = {.body = &body, .motion = present_motion(body)};
  }
  // Bullet lists links nowhere but among all its objects.
  for (int place = 0; place < std::ssize(noted_); ++place) {
    const btCollisionObject* body = world_.getCollisionObjectArray()[place];
    if (noted_[place].body == nullptr && is_free_link(*body)) noted_[place] = {body, link_motion(*body)};
  }
}

/// When the game removes a body, Bullet moves the last one into its place. A new body has no past.
RigidMotion RigidMotions::motion_out_of_place(const btCollisionObject& body) {
  const RigidMotion present = present_motion(body);
  if (present.is_fixed) return present;
  if (by_address_.empty()) {
    for (const Noted& each : noted_) by_address_.push_back(&each);
    std::ranges::sort(by_address_, {}, &Noted::body);
  }
  const auto found = std::ranges::lower_bound(by_address_, &body, {}, &Noted::body);
  return found != by_address_.end() && (*found)->body == &body ? (*found)->motion : undone(body).value_or(present);
}

bool RigidMotions::was_moved_by_hand(const btCollisionObject& body, const RigidMotion& noted) const {
  constexpr float most_pushed_out = 0.25F;  // Metres in a step, beyond what its velocity accounts for.
  if (noted.is_fixed) return false;
  const RigidMotion now = present_motion(body);
  return now.is_fixed ||
         distance(now.centre, noted.centre) > length(now.linear) * seconds_ + most_pushed_out / metres_per_unit_;
}

std::optional<RigidMotion> RigidMotions::undone(const btCollisionObject& body) {
  RigidMotion motion = present_motion(body);
  if (motion.is_fixed) return motion;
  const btRigidBody* rigid = btRigidBody::upcast(&body);
  if (rigid == nullptr) return std::nullopt;
  if (impulses_.empty()) sum_impulses();
  const Impulse& given = impulses_[body.getWorldArrayIndex()];
  if (given.is_jointed) return std::nullopt;
  const btVector3 linear = to_bullet(given.linear) * rigid->getLinearFactor() + rigid->getTotalForce() * seconds_;
  motion.centre = motion.centre - motion.linear * seconds_;
  motion.linear = motion.linear - from_bullet(linear * rigid->getInvMass());
  motion.angular = motion.angular - from_bullet(rigid->getInvInertiaTensorWorld() * to_bullet(given.angular) *
                                                rigid->getAngularFactor());
  return motion;
}

void RigidMotions::sum_impulses() {
  impulses_.resize(static_cast<std::size_t>(world_.getNumCollisionObjects()));
  for (int index = 0; index < world_.getNumConstraints(); ++index) {
    const btTypedConstraint& joint = *world_.getConstraint(index);
    for (const btRigidBody* end : {&joint.getRigidBodyA(), &joint.getRigidBodyB()}) {
      if (end->getWorldArrayIndex() >= 0) impulses_[end->getWorldArrayIndex()].is_jointed = true;
    }
  }
  const auto give = [&](const btCollisionObject& body, const btVector3& point, Vec3 impulse) {
    const btRigidBody* rigid = btRigidBody::upcast(&body);
    if (rigid == nullptr || body.getWorldArrayIndex() < 0) return;
    Impulse& sum = impulses_[body.getWorldArrayIndex()];
    const btVector3 centre = rigid->getCenterOfMassPosition() - rigid->getLinearVelocity() * seconds_;
    sum.linear = sum.linear + impulse;
    sum.angular = sum.angular + cross(from_bullet(point - centre), impulse);
  };
  btDispatcher& dispatcher = *world_.getDispatcher();
  for (int index = 0; index < dispatcher.getNumManifolds(); ++index) {
    const btPersistentManifold& manifold = *dispatcher.getManifoldByIndexInternal(index);
    for (int slot = 0; slot < manifold.getNumContacts(); ++slot) {
      const btManifoldPoint& point = manifold.getContactPoint(slot);
      if (point.getAppliedImpulse() <= 0) continue;
      const Vec3 impulse = from_bullet(point.m_normalWorldOnB * point.getAppliedImpulse() +
                                       point.m_lateralFrictionDir1 * point.m_appliedImpulseLateral1 +
                                       point.m_lateralFrictionDir2 * point.m_appliedImpulseLateral2);
      give(*manifold.getBody0(), point.getPositionWorldOnA(), impulse);
      give(*manifold.getBody1(), point.getPositionWorldOnB(), -impulse);
    }
  }
}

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
