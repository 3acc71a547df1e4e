#include "rigid_motions.hpp"

#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <algorithm>

#include "links.hpp"
#include "vectors.hpp"

namespace knell::bullet {
namespace {

RigidMotion present_motion(const btCollisionObject& body) {
  const btRigidBody* rigid = btRigidBody::upcast(&body);
  if (rigid == nullptr && is_free_link(body)) return link_motion(body);
  // The solver takes a static body to be still, whatever velocity it was left with.
  if (rigid == nullptr || (body.isStaticObject() && !body.isKinematicObject())) return {};
  return {from_bullet(rigid->getCenterOfMassPosition()), from_bullet(rigid->getLinearVelocity()),
          from_bullet(rigid->getAngularVelocity()), body.isKinematicObject()};
}

}  // namespace

void RigidMotions::note(btDiscreteDynamicsWorld& world) {
  noted_.assign(static_cast<std::size_t>(world.getNumCollisionObjects()), {});
  by_address_.clear();
  by_address_.reserve(noted_.capacity());
  const btAlignedObjectArray<btRigidBody*>& bodies = world.getNonStaticRigidBodies();
  for (int index = 0; index < bodies.size(); ++index) {
    const btRigidBody& body = *bodies[index];
    const int place = body.getWorldArrayIndex();
    // The solver does not change what it cannot move, so that needs no note.
    if (place < 0 || place >= std::ssize(noted_) || body.isStaticOrKinematicObject()) continue;
    noted_[place] = {.body = &body, .motion = present_motion(body)};
  }
  // Bullet lists links nowhere but among all its objects.
  for (int place = 0; place < std::ssize(noted_); ++place) {
    const btCollisionObject* body = world.getCollisionObjectArray()[place];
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
  return found != by_address_.end() && (*found)->body == &body ? (*found)->motion : present;
}

bool RigidMotions::was_moved_by_hand(const btCollisionObject& body, const RigidMotion& noted, float seconds) const {
  constexpr float most_pushed_out = 0.25F;  // Metres in a step, beyond what its velocity accounts for.
  if (noted.is_fixed) return false;
  const RigidMotion now = present_motion(body);
  return now.is_fixed ||
         distance(now.centre, noted.centre) > length(now.linear) * seconds + most_pushed_out / metres_per_unit_;
}

}  // namespace knell::bullet
