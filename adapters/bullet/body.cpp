#include "body.hpp"

#include <BulletSoftBody/btSoftBody.h>
#include <BulletSoftBody/btSoftBodyHelpers.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include "knell/impact.hpp"
#include "knell/simulation.hpp"
#include "vectors.hpp"

namespace knell::bullet {
namespace {

constexpr int lattice_side = 3;  // Nodes.
constexpr std::array<int, 3> lattice_strides{1, lattice_side, lattice_side* lattice_side};
constexpr int lattice_nodes = lattice_side * lattice_side * lattice_side;

int lattice_coordinate(int node, int axis) { return node / lattice_strides[axis] % lattice_side; }

btVector3 lattice_point(const BodyDesc& desc, int node) {
  btVector3 point(0, 0, 0);
  for (int axis = 0; axis < 3; ++axis)
    point[axis] = btScalar(2 * lattice_coordinate(node, axis)) / (lattice_side - 1) - 1;
  if (!desc.sphere) return point * to_bullet(desc.box) / 2;
  const btVector3 reach = point.absolute();
  return point.fuzzyZero() ? point : point.normalized() * reach[reach.maxAxis()] * *desc.sphere;
}

/// Six to a cell, one for each order in which the axes lead from its first corner to its last.
void add_tetrahedra(btSoftBody& body, int corner) {
  std::array<int, 3> strides = lattice_strides;
  do {
    std::array nodes{corner, corner + strides[0], corner + strides[0] + strides[1],
                     corner + strides[0] + strides[1] + strides[2]};
    const auto edge = [&](int to) { return body.m_nodes[nodes[to]].m_x - body.m_nodes[corner].m_x; };
    if (edge(1).triple(edge(2), edge(3)) < 0) std::swap(nodes[1], nodes[2]);
    body.appendTetra(nodes[0], nodes[1], nodes[2], nodes[3]);
    // Bullet builds its tree of nodes along links, and never finishes without them.
    for (std::size_t to = 1; to < nodes.size(); ++to) body.appendLink(nodes[to - 1], nodes[to], nullptr, true);
  } while (std::ranges::next_permutation(strides).found);
}

/// Makes the body a firm jelly, or as firm as an explicit step allows: a wave must cross only part of a cell in one.
void set_stiffness(btSoftBody& body, const BodyDesc& desc, float mass) {
  const float thinnest = desc.sphere ? 1.2F * *desc.sphere : std::min({desc.box.x, desc.box.y, desc.box.z});
  const float wave_speed =
      std::min(0.25F * thinnest / (lattice_side - 1) / static_cast<float>(soft_step_seconds), 30.0F);
  btScalar volume = 0;
  for (int index = 0; index < body.m_tetras.size(); ++index) volume += body.m_tetras[index].m_element_measure;
  // An element's forces are in proportion to its measure, which nothing else reads.
  const btScalar modulus = mass / volume * wave_speed * wave_speed;
  for (int index = 0; index < body.m_tetras.size(); ++index) body.m_tetras[index].m_element_measure *= modulus;
}

/// A lattice of tetrahedra in the body's shape, at `place`.
std::unique_ptr<btSoftBody> make_soft_body(const BodyDesc& desc, float mass, const btTransform& place,
                                           btSoftBodyWorldInfo& world) {
  std::vector<btVector3> points;
  points.reserve(lattice_nodes);
  for (int node = 0; node < lattice_nodes; ++node) points.push_back(place * lattice_point(desc, node));
  auto body = std::make_unique<btSoftBody>(&world, lattice_nodes, points.data(), nullptr);
  for (int node = 0; node < lattice_nodes; ++node) {
    const auto is_last = [&](int axis) { return lattice_coordinate(node, axis) == lattice_side - 1; };
    if (!is_last(0) && !is_last(1) && !is_last(2)) add_tetrahedra(*body, node);
    body->m_nodes[node].m_v = to_bullet(desc.velocity) + to_bullet(desc.spin).cross(points[node] - place.getOrigin());
  }
  btSoftBodyHelpers::generateBoundaryFaces(body.get());
  body->initializeDmInverse();
  const btMatrix3x3& identity = btMatrix3x3::getIdentity();
  const btSoftBody::TetraScratch undeformed{identity, 3, 1, identity, identity};
  body->m_tetraScratches.resize(body->m_tetras.size(), undeformed);
  body->m_tetraScratchesTn.resize(body->m_tetras.size(), undeformed);
  body->getCollisionShape()->setMargin(0.02F);
  body->setTotalMass(mass);
  set_stiffness(*body, desc, mass);
  body->m_cfg.kKHR = body->m_cfg.kCHR = 1;
  body->m_cfg.kDF = 1;
  using Collision = btSoftBody::fCollision;
  body->m_cfg.collisions = Collision::SDF_RD | Collision::SDF_RDN | Collision::SDF_RDF | Collision::VF_DD;
  body->m_sleepingThreshold = 0;  // Bullet does not wake a soft body that is hit.
  return body;
}

/// The box that the lattice fills now.
BodyPose soft_body_pose(const btSoftBody& body) {
  BodyPose pose;
  std::array<Vec3, 3> spans{};
  for (int node = 0; node < lattice_nodes; ++node) {
    const Vec3 point = from_bullet(body.m_nodes[node].m_x);
    pose.position += point / lattice_nodes;
    for (int axis = 0; axis < 3; ++axis) {
      // From the middle of one face to the middle of the opposite one.
      const bool central = lattice_coordinate(node, (axis + 1) % 3) == lattice_side / 2 &&
                           lattice_coordinate(node, (axis + 2) % 3) == lattice_side / 2;
      if (central && lattice_coordinate(node, axis) == 0) spans[axis] -= point;
      if (central && lattice_coordinate(node, axis) == lattice_side - 1) spans[axis] += point;
    }
  }
  for (int axis = 0; axis < 3; ++axis) pose.axes[axis] = normalized(spans[axis], pose.axes[axis]);
  pose.size = {length(spans[0]), length(spans[1]), length(spans[2])};
  return pose;
}

constexpr float rolling_deceleration = 0.6F;  // Metres a second squared: a ball on a rough floor.
constexpr float sleeping_speed = 0.09F;

Vec3 full_size_of(const BodyDesc& desc) { return desc.sphere ? Vec3{2, 2, 2} * *desc.sphere : desc.box; }

float mass_as(const BodyDesc& desc, const MaterialDesc& material, std::optional<bool> solid) {
  return usual_mass(material, {desc.sphere ? Form::sphere : Form::box, full_size_of(desc), solid});
}

}  // namespace

Status check_body(const BodyDesc& desc) {
  const auto within = [](float value, float low, float high) { return value >= low && value <= high; };
  const Vec3 size = full_size_of(desc);
  const float smallest = desc.soft ? 0.05F : 0.001F;
  if (!within(size.x, smallest, 1000) || !within(size.y, smallest, 1000) || !within(size.z, smallest, 1000)) {
    return Error{desc.soft ? "a soft body must be 5 cm to 1 km across" : "a body must be 1 mm to 1 km across"};
  }
  if (!within(length(desc.position), 0, 1e5F)) return Error{"a body must start within 100 km of the origin"};
  if (!within(length(desc.velocity), 0, 1000) || !within(length(desc.spin), 0, 1000)) {
    return Error{"a body's velocity and spin must each be at most 1000"};
  }
  if (!within(desc.mass.value_or(1), 1e-6F, 1e12F)) return Error{"a body's mass must be 1e-6 to 1e12 kg"};
  if (!(desc.breaks.value_or(1) > 0)) return Error{"the speed at which a body breaks must be above 0"};
  return {};
}

Body::Body(const BodyDesc& desc, const MaterialDesc& material)
    : desc_(desc),
      size_(full_size_of(desc)),
      mass_(desc.mass.value_or(mass_as(desc, material, desc.solid.value_or(true)))),
      friction_(std::sqrt(material.friction)),
      restitution_(material.restitution) {
  if (!desc.solid && !desc.mass) desc_.solid = mass_as(desc, material, std::nullopt) == mass_;
  if (desc.sphere) {
    shape_ = std::make_unique<btSphereShape>(*desc.sphere);
  } else {
    shape_ = std::make_unique<btBoxShape>(to_bullet(desc.box / 2));
  }
}

void Body::spawn(const btTransform& place, bool launched, World& world) {
  BodyDesc desc = desc_;
  if (!launched) desc.velocity = desc.spin = {};
  if (desc.soft) {
    object_ = make_soft_body(desc, mass_, place, world.soft_info());
  } else {
    object_ = make_rigid_body(desc, place);
  }
}

std::unique_ptr<btRigidBody> Body::make_rigid_body(const BodyDesc& desc, const btTransform& place) const {
  btVector3 inertia;
  shape_->calculateLocalInertia(mass_, inertia);
  auto body = std::make_unique<btRigidBody>(mass_, nullptr, shape_.get(), inertia);
  body->setCenterOfMassTransform(place);
  body->setLinearVelocity(to_bullet(desc.velocity));
  body->setAngularVelocity(to_bullet(desc.spin));
  body->setFriction(friction_);
  body->setRestitution(restitution_);
  const auto [thinnest, longest] = std::minmax({size_.x, size_.y, size_.z});
  body->setSleepingThresholds(sleeping_speed, 2 * sleeping_speed / longest);
  // So that nothing fast goes through a floor that is only a sheet.
  body->setCcdMotionThreshold(thinnest / 2);
  body->setCcdSweptSphereRadius(0.4F * thinnest);
  return body;
}

void Body::despawn() {
  last_pose_ = pose();
  if (!is_finite(last_pose_.position + last_pose_.size)) last_pose_ = {.position = desc_.position, .size = size_};
  last_pose_.broken = true;
  object_.reset();
}

BodyPose Body::pose() const {
  if (!object_) return last_pose_;
  if (const btSoftBody* soft = btSoftBody::upcast(object_.get())) return soft_body_pose(*soft);
  const btTransform& place = object_->getWorldTransform();
  const auto axis = [&](int column) { return from_bullet(place.getBasis().getColumn(column)); };
  return {.position = from_bullet(place.getOrigin()), .axes = {axis(0), axis(1), axis(2)}, .size = size_};
}

btTransform Body::place() const {
  if (object_ && !desc_.soft) return object_->getWorldTransform();
  return btTransform(btQuaternion::getIdentity(), to_bullet(pose().position));
}

float Body::speed() const {
  if (const btRigidBody* rigid = btRigidBody::upcast(object_.get())) {
    const btScalar rim = rigid->getAngularVelocity().length() * std::max({size_.x, size_.y, size_.z}) / 2;
    return static_cast<float>(std::max(rigid->getLinearVelocity().length(), rim));
  }
  const btSoftBody* soft = btSoftBody::upcast(object_.get());
  btVector3 sum(0, 0, 0);
  for (int node = 0; node < soft->m_nodes.size(); ++node) sum += soft->m_nodes[node].m_v;
  return static_cast<float>(sum.length()) / static_cast<float>(soft->m_nodes.size());
}

void Body::resist_rolling(float seconds) {
  btRigidBody* ball = btRigidBody::upcast(object_.get());
  if (ball == nullptr || !desc_.sphere) return;
  // Bullet's own rolling friction is capped in a way that depends on mass. Friction hands 2/7 of this on to the centre.
  const btScalar spin = ball->getAngularVelocity().length();
  const btScalar lost = 3.5F * rolling_deceleration * seconds / *desc_.sphere;
  ball->setAngularVelocity(ball->getAngularVelocity() * (spin > lost ? 1 - lost / spin : 0));
}

}  // namespace knell::bullet
