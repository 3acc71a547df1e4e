#include "rigid_contacts.hpp"

#include <BulletCollision/BroadphaseCollision/btDispatcher.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <algorithm>
#include <array>

#include "vectors.hpp"

namespace knell::bullet {

Motion RigidContacts::present_motion(const btCollisionObject& body) {
  const btRigidBody* rigid = btRigidBody::upcast(&body);
  if (rigid == nullptr) return {};
  return {from_bullet(rigid->getCenterOfMassPosition()), from_bullet(rigid->getLinearVelocity()),
          from_bullet(rigid->getAngularVelocity()), body.isStaticOrKinematicObject()};
}

void RigidContacts::note_velocities(btDiscreteDynamicsWorld& world) {
  noted_.resize(static_cast<std::size_t>(world.getNumCollisionObjects()));
  const btAlignedObjectArray<btRigidBody*>& bodies = world.getNonStaticRigidBodies();
  for (int index = 0; index < bodies.size(); ++index) {
    const btRigidBody& body = *bodies[index];
    const int place = body.getWorldArrayIndex();
    if (place < 0 || place >= std::ssize(noted_)) continue;
    noted_[place] = {.body = body.isKinematicObject() ? nullptr : &body, .motion = present_motion(body)};
  }
}

void RigidContacts::read(btDispatcher& dispatcher, float seconds, ContactSink& sink) const {
  std::span<btPersistentManifold* const> manifolds(dispatcher.getInternalManifoldPointer(),
                                                   static_cast<std::size_t>(dispatcher.getNumManifolds()));
  std::array<Push, 64> batch;
  while (!manifolds.empty()) {
    const std::size_t count = std::min(manifolds.size(), batch.size());
    for (const Push& push : gather(manifolds.first(count), batch)) read(push, seconds, sink);
    manifolds = manifolds.subspan(count);
  }
}

// Manifolds are large and far apart, so waiting for memory is most of the cost. Each of these passes is free of
// branches on what it loads, which lets the processor wait for many at once.
std::span<RigidContacts::Push> RigidContacts::gather(std::span<btPersistentManifold* const> manifolds,
                                                     std::span<Push> pushes) {
  std::size_t touching = 0, pushing = 0;
  for (const btPersistentManifold* manifold : manifolds) {
    pushes[touching].manifold = manifold;
    touching += manifold->getNumContacts() > 0 ? 1 : 0;
  }
  for (std::size_t index = 0; index < touching; ++index) {
    const btPersistentManifold& manifold = *pushes[index].manifold;
    const int last = manifold.getNumContacts() - 1;
    int hardest = 0;
    btScalar most = 0, sum = 0;
    for (int slot = 0; slot < MANIFOLD_CACHE_SIZE; ++slot) {
      const btScalar impulse =
          manifold.getContactPoint(std::min(slot, last)).getAppliedImpulse() * btScalar(slot <= last);
      hardest += (slot - hardest) * static_cast<int>(impulse > most);
      most = std::max(most, impulse);
      sum += impulse;
    }
    pushes[pushing].manifold = &manifold;
    pushes[pushing].point = &manifold.getContactPoint(hardest);
    pushes[pushing].impulse = static_cast<float>(sum);
    pushing += most > 0 ? 1 : 0;
  }
  for (Push& push : pushes.first(pushing)) {
    push.on_a = from_bullet(push.point->getPositionWorldOnA());
    push.on_b = from_bullet(push.point->getPositionWorldOnB());
    push.normal = from_bullet(push.point->m_normalWorldOnB);
    push.place_a = push.manifold->getBody0()->getWorldArrayIndex();
    push.place_b = push.manifold->getBody1()->getWorldArrayIndex();
  }
  return pushes.first(pushing);
}

void RigidContacts::read(const Push& push, float seconds, ContactSink& sink) const {
  const btCollisionObject &a = *push.manifold->getBody0(), &b = *push.manifold->getBody1();
  const Motion motion_a = motion_of(a, push.place_a), motion_b = motion_of(b, push.place_b);
  const Vec3 surface_a = motion_a.at(push.on_a), surface_b = motion_b.at(push.on_b);

  Contact contact{
      .point = motion_a.is_fixed ? push.on_a : push.on_b,
      .normal = push.normal,
      .velocity = surface_a - surface_b,
      .travel = (motion_a.is_fixed ? surface_a : motion_a.linear) - (motion_b.is_fixed ? surface_b : motion_b.linear)};
  if (is_still(contact, table_.metres_per_unit()) || !sink.wants(contact)) return;
  if (!a.hasContactResponse() || !b.hasContactResponse() || !(a.isActive() || b.isActive())) return;
  contact.load = push.impulse * table_.metres_per_unit() / seconds;
  contact.a = side_of(a, push.point->m_partId0, push.point->m_index0);
  contact.b = side_of(b, push.point->m_partId1, push.point->m_index1);
  sink.report(contact);
}

ContactBody RigidContacts::side_of(const btCollisionObject& body, int mesh_part, int index) const {
  ContactBody side = table_.describe(body);
  side.material = table_.material_of_piece(body, mesh_part, index).value_or(side.material);
  return side;
}

}  // namespace knell::bullet
