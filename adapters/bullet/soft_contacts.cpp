#include "soft_contacts.hpp"

#include <BulletSoftBody/btDeformableMultiBodyDynamicsWorld.h>

#include <algorithm>
#include <functional>
#include <span>

#include "knell/body_traits.hpp"
#include "vectors.hpp"

namespace knell::bullet {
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
