#include "soft_body.hpp"

#include <BulletSoftBody/btSoftBodyHelpers.h>

#include <algorithm>
#include <array>
#include <vector>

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

}  // namespace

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

}  // namespace knell::bullet
