#include "rigid_contacts.hpp"

#include <BulletCollision/BroadphaseCollision/btDispatcher.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <algorithm>
#include <limits>

#include "vectors.hpp"

namespace knell::bullet {
namespace {

Motion present_motion(const btCollisionObject& body) {
  const btRigidBody* rigid = btRigidBody::upcast(&body);
  if (rigid == nullptr) return {};
  return {from_bullet(rigid->getCenterOfMassPosition()), from_bullet(rigid->getLinearVelocity()),
          from_bullet(rigid->getAngularVelocity())};
}

}  // namespace

void RigidContacts::note_velocities(btDiscreteDynamicsWorld& world) {
  noted_.resize(static_cast<std::size_t>(world.getNumCollisionObjects()));
  const btAlignedObjectArray<btRigidBody*>& bodies = world.getNonStaticRigidBodies();
  for (int index = 0; index < bodies.size(); ++index) {
    const btRigidBody& body = *bodies[index];
    const int place = body.getWorldArrayIndex();
    if (place < 0 || place >= std::ssize(noted_)) continue;
    noted_[place] = {.body = &body, .motion = present_motion(body)};
  }
}

Motion RigidContacts::motion_of(const btCollisionObject& body) const {
  const int place = body.getWorldArrayIndex();
  const bool noted = place >= 0 && place < std::ssize(noted_) && noted_[place].body == &body;
  // The solver does not change what it cannot move, and a new body has no past.
  return noted && !body.isStaticOrKinematicObject() ? noted_[place].motion : present_motion(body);
}

void RigidContacts::read(btDispatcher& dispatcher, float seconds, const ContactSink& sink) const {
  const int count = dispatcher.getNumManifolds();
  btPersistentManifold* const* manifolds = dispatcher.getInternalManifoldPointer();
  for (int index = 0; index < count; ++index) {
    if (manifolds[index]->getNumContacts() > 0) read(*manifolds[index], seconds, sink);
  }
}

void RigidContacts::read(const btPersistentManifold& manifold, float seconds, const ContactSink& sink) const {
  const btCollisionObject &a = *manifold.getBody0(), &b = *manifold.getBody1();
  if (!a.hasContactResponse() || !b.hasContactResponse() || !(a.isActive() || b.isActive())) return;
  const Motion motion_a = motion_of(a), motion_b = motion_of(b);

  // Of the points that the solver pushed on, the one that was closing fastest speaks for the pair.
  const btManifoldPoint* fastest = nullptr;
  Contact contact;
  float impulse = 0, top_speed = -std::numeric_limits<float>::infinity();
  for (int index = 0; index < manifold.getNumContacts(); ++index) {
    const btManifoldPoint& point = manifold.getContactPoint(index);
    if (point.getAppliedImpulse() <= 0) continue;
    impulse += static_cast<float>(point.getAppliedImpulse());
    const Vec3 on_a = from_bullet(point.getPositionWorldOnA()), on_b = from_bullet(point.getPositionWorldOnB());
    const Vec3 velocity = motion_a.at(on_a) - motion_b.at(on_b), normal = from_bullet(point.m_normalWorldOnB);
    if (-dot(velocity, normal) <= top_speed) continue;
    top_speed = -dot(velocity, normal);
    fastest = &point;
    contact.point = a.isStaticOrKinematicObject() ? on_a : on_b;
    contact.normal = normal;
    contact.velocity = velocity;
  }
  if (fastest == nullptr) return;
  const auto carried = [&](const btCollisionObject& body, const Motion& motion) {
    return body.isStaticOrKinematicObject() ? motion.at(contact.point) : motion.linear;
  };
  contact.travel = carried(a, motion_a) - carried(b, motion_b);
  if (is_still(contact, table_.metres_per_unit())) return;
  contact.load = impulse * table_.metres_per_unit() / seconds;
  contact.a = side_of(a, fastest->m_partId0, fastest->m_index0);
  contact.b = side_of(b, fastest->m_partId1, fastest->m_index1);
  sink(contact);
}

ContactBody RigidContacts::side_of(const btCollisionObject& body, int mesh_part, int index) const {
  ContactBody side = table_.describe(body);
  side.material = table_.material_of_piece(body, mesh_part, index).value_or(side.material);
  return side;
}

}  // namespace knell::bullet
