#include "contact_reader.hpp"

#include <BulletCollision/CollisionShapes/btCollisionShape.h>
#include <BulletSoftBody/btDeformableMultiBodyDynamicsWorld.h>

#include <algorithm>
#include <array>
#include <functional>
#include <span>

#include "knell/body_traits.hpp"
#include "vectors.hpp"

namespace knell::bullet {
namespace {

/// A contact's point, normal and velocities, from the nearest points on the two bodies. The normal points from `b`.
Contact contact_between(const RigidMotion& a, const RigidMotion& b, Vec3 on_a, Vec3 on_b, Vec3 normal) {
  // The smaller of two free bodies is the one that may roll. What only rides on a turning body does not.
  const Vec3 arm_a = a.centre - on_a, arm_b = b.centre - on_b;
  const bool a_rolls = b.is_fixed || (!a.is_fixed && dot(arm_a, arm_a) <= dot(arm_b, arm_b));
  const Vec3 slip = a.at(on_a) - b.at(on_b);
  return {.point = a.is_fixed ? on_a : on_b,  // On the surface that does not give.
          .normal = normal,
          .velocity = slip,
          .travel = slip + cross(a.angular - b.angular, a_rolls ? arm_a : arm_b),
          .carried = b.at(on_b)};
}

}  // namespace

void RigidContacts::read(btDispatcher& dispatcher, float seconds, ContactSink& sink) {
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
    push.is_new = push.point->getLifeTime() <= 1;
    push.place_a = push.manifold->getBody0()->getWorldArrayIndex();
    push.place_b = push.manifold->getBody1()->getWorldArrayIndex();
  }
  return pushes.first(pushing);
}

void RigidContacts::read(const Push& push, float seconds, ContactSink& sink) {
  const btCollisionObject &a = *push.manifold->getBody0(), &b = *push.manifold->getBody1();
  RigidMotion motion_a = motions_.of(a, push.place_a), motion_b = motions_.of(b, push.place_b);
  Contact contact = contact_between(motion_a, motion_b, push.on_a, push.on_b, push.normal);
  const auto is_heard = [&] { return !is_still(contact, table_.metres_per_unit()) && sink.wants(contact); };
  // Even a perfect bounce only doubles the closing speed, so a harder push means that the game has thrown a body.
  const float explained =
      2 * std::max(-dot(contact.velocity, push.normal), 0.0F) + min_impact_speed / table_.metres_per_unit();
  const bool was_thrown = push.is_new && push.impulse * (motion_a.inverse_mass + motion_b.inverse_mass) > explained;
  if (!was_thrown && !is_heard()) return;
  // A manifold keeps its last impulse while the solver passes it over.
  const bool was_solved = (a.isActive() || b.isActive()) && !(motion_a.is_fixed && motion_b.is_fixed);
  if (!was_solved || !table_.sounds(a) || !table_.sounds(b)) return;
  const bool was_placed = motions_.was_moved_by_hand(a, motion_a) || motions_.was_moved_by_hand(b, motion_b);
  if (was_thrown || was_placed) {
    const std::optional<RigidMotion> true_a = motions_.undone(a), true_b = motions_.undone(b);
    if (was_placed && !(true_a && true_b)) return;
    motion_a = true_a.value_or(motion_a);
    motion_b = true_b.value_or(motion_b);
    contact = contact_between(motion_a, motion_b, push.on_a, push.on_b, push.normal);
    if (!is_heard()) return;
  }

  const btManifoldPoint& point = *push.point;
  const auto swept_radius = static_cast<float>(a.getCcdSweptSphereRadius());  // A predicted point is this far from `b`.
  contact.load = push.impulse * table_.metres_per_unit() / seconds;
  // A convex body has moved on since, and its spot with it. Of any other, the point must find the piece that was hit.
  const auto on = [](const btCollisionObject& body, const btVector3& local, Vec3 before) {
    return body.getCollisionShape()->isConvex() ? from_bullet(body.getWorldTransform()(local)) : before;
  };
  contact.a =
      table_.describe(a, {on(a, point.m_localPointA, push.on_a), -push.normal, 0, {point.m_partId0, point.m_index0}});
  contact.b = table_.describe(
      b, {on(b, point.m_localPointB, push.on_b), push.normal, swept_radius, {point.m_partId1, point.m_index1}});
  contact.a.is_resting = !motion_a.is_fixed && was_at_rest(motion_a.linear, table_.metres_per_unit());
  contact.b.is_resting = !motion_b.is_fixed && was_at_rest(motion_b.linear, table_.metres_per_unit());
  carry_on(contact, seconds);
  sink.report(contact);
}

namespace {

template <class Item>
std::span<const Item> items_of(const btAlignedObjectArray<Item>& array) {
  return {array.size() > 0 ? &array[0] : nullptr, static_cast<std::size_t>(array.size())};
}

std::span<btSoftBody* const> soft_bodies_of(btDiscreteDynamicsWorld& world) {
  if (world.getWorldType() != BT_DEFORMABLE_MULTIBODY_DYNAMICS_WORLD) return {};
  return items_of(static_cast<btDeformableMultiBodyDynamicsWorld&>(world).getSoftBodyArray());
}

}  // namespace

void SoftContacts::note_velocities(btDiscreteDynamicsWorld& world) {
  noted_.clear();
  velocities_.clear();
  for (const btSoftBody* body : soft_bodies_of(world)) {
    const std::span nodes = items_of(body->m_nodes);
    noted_.push_back({id_of(*body), nullptr, nodes.data(), nodes.size(), velocities_.size()});
    for (const btSoftBody::Node& node : nodes) velocities_.push_back(from_bullet(node.m_v));
  }
  std::ranges::sort(noted_, {}, &Noted::nodes);
}

void SoftContacts::read(btDiscreteDynamicsWorld& world, ContactSink& sink) {
  hits_.clear();
  // The game may have deleted a body since it was noted, and a new one may have its nodes' address.
  for (const btSoftBody* body : soft_bodies_of(world)) {
    const auto found = std::ranges::lower_bound(noted_, items_of(body->m_nodes).data(), {}, &Noted::nodes);
    if (found != noted_.end() && found->id == id_of(*body)) found->body = body;
  }
  for (const btSoftBody* body : soft_bodies_of(world)) {
    if (body->isActive()) read(*body);  // A sleeping body's arrays are never cleared.
  }
  for (const Hit& hit : hits_) {
    sink.report({.a = table_.describe(*hit.a),
                 .b = table_.describe(*hit.b, {hit.point, hit.normal, 0.2F / table_.metres_per_unit()}),
                 .point = hit.point,
                 .normal = hit.normal,
                 .velocity = hit.velocity,
                 .carried = rigid_.of(*hit.b).at(hit.point)});
  }
}

void SoftContacts::read(const btSoftBody& body) {
  const auto against_rigid = [&](const btSoftBody::sCti& touch, const btVector3& where, const NodeMotion& soft) {
    const Vec3 point = from_bullet(where);
    keep_if_fastest({soft.body, touch.m_colObj, point, from_bullet(touch.m_normal),
                     soft.velocity - rigid_.of(*touch.m_colObj).at(point)});
  };
  for (const auto& touch : items_of(body.m_nodeRigidContacts)) {
    against_rigid(touch.m_cti, touch.m_node->m_x, motion_of(touch.m_node));
  }
  for (const auto& touch : items_of(body.m_faceRigidContacts)) {
    against_rigid(touch.m_cti, touch.m_contactPoint, motion_of(*touch.m_face, touch.m_bary));
  }
  for (const auto& touch : items_of(body.m_faceNodeContacts)) {
    const NodeMotion node = motion_of(touch.m_node), face = motion_of(*touch.m_face, touch.m_bary);
    keep_if_fastest({node.body, face.body, from_bullet(touch.m_node->m_x), from_bullet(touch.m_normal),
                     node.velocity - face.velocity});
  }
}

SoftContacts::NodeMotion SoftContacts::motion_of(const btSoftBody::Node* node) const {
  const auto after = std::ranges::upper_bound(noted_, node, {}, &Noted::nodes);
  if (after == noted_.begin()) return {};
  const Noted& owner = *(after - 1);
  if (!std::less{}(node, owner.nodes + owner.count)) return {};
  return {owner.body, velocities_[owner.first_velocity + static_cast<std::size_t>(node - owner.nodes)]};
}

SoftContacts::NodeMotion SoftContacts::motion_of(const btSoftBody::Face& face, const btVector3& weights) const {
  NodeMotion sum;
  for (int corner = 0; corner < 3; ++corner) {
    const NodeMotion node = motion_of(face.m_n[corner]);
    sum = {node.body, sum.velocity + node.velocity * static_cast<float>(weights[corner])};
  }
  return sum;
}

void SoftContacts::keep_if_fastest(const Hit& hit) {
  const auto speed = [](const Hit& each) { return -dot(each.velocity, each.normal); };
  if (hit.a == nullptr || hit.b == nullptr || hit.a == hit.b || !table_.sounds(*hit.b)) return;
  if (speed(hit) * table_.metres_per_unit() < min_soft_impact_speed) return;
  const auto known = std::ranges::find_if(hits_, [&](const Hit& each) {
    return (each.a == hit.a && each.b == hit.b) || (each.a == hit.b && each.b == hit.a);
  });
  if (known == hits_.end()) {
    hits_.push_back(hit);
  } else if (speed(hit) > speed(*known)) {
    *known = hit;
  }
}

}  // namespace knell::bullet
