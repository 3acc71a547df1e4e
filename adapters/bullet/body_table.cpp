#include "body_table.hpp"

#include <BulletDynamics/Dynamics/btRigidBody.h>
#include <BulletSoftBody/btSoftBody.h>

#include <algorithm>
#include <utility>

#include "knell/body_traits.hpp"
#include "links.hpp"
#include "vectors.hpp"

namespace knell::bullet {
namespace {

Vec3 extent_of(const btCollisionObject& body) {
  btVector3 low, high;
  body.getCollisionShape()->getAabb(btTransform::getIdentity(), low, high);
  return from_bullet(high - low);
}

float mass_of(const btCollisionObject& body) {
  if (const btSoftBody* soft = btSoftBody::upcast(&body)) return static_cast<float>(soft->getTotalMass());
  if (is_free_link(body)) return link_mass(body);
  const btRigidBody* rigid = btRigidBody::upcast(&body);
  return rigid != nullptr && !body.isStaticOrKinematicObject() ? static_cast<float>(rigid->getMass()) : 0;
}

Material guessed_material(const btCollisionObject& body, float mass, Vec3 extent) {
  const float filled = body.getCollisionShape()->getShapeType() == BOX_SHAPE_PROXYTYPE ? 1 : 0.55F;
  return guess_body_material({.mass = mass,
                              .volume = filled * extent.x * extent.y * extent.z,
                              .friction = static_cast<float>(body.getFriction()),
                              .restitution = static_cast<float>(body.getRestitution()),
                              .soft = btSoftBody::upcast(&body) != nullptr});
}

}  // namespace

BodyId id_of(const btCollisionObject& body) {
  // Unlike an address, the proxy's number is the same in every run. The high bit keeps it apart from a mesh's ids.
  const btBroadphaseProxy* proxy = body.getBroadphaseHandle();
  return proxy == nullptr ? 0 : (BodyId{1} << 62U) | static_cast<std::uint32_t>(proxy->getUid());
}

void BodyTable::set_material(const btCollisionObject& body, Material material) { whole_[&body] = material; }

void BodyTable::set_materials(const btCollisionObject& body, std::vector<Material> materials, int mesh_part) {
  if (mesh_part < 0 || mesh_part >= 1024) return;  // Bullet numbers a mesh's parts in ten bits.
  auto& [parts, children_are_hidden] = pieces_[&body];
  children_are_hidden = body.getCollisionShape() != nullptr && hides_its_children(*body.getCollisionShape());
  parts.resize(std::max(parts.size(), static_cast<std::size_t>(mesh_part) + 1));
  parts[mesh_part] = std::move(materials);
}

void BodyTable::forget(const btCollisionObject& body) {
  whole_.erase(&body);
  pieces_.erase(&body);
}

ContactBody BodyTable::describe(const btCollisionObject& body) const {
  const float mass = mass_of(body);
  const Vec3 extent = mass > 0 ? extent_of(body) * metres_per_unit() : Vec3{};
  const auto given = whole_.find(&body);
  return {.id = id_of(body),
          .material = given != whole_.end() ? given->second : guessed_material(body, mass, extent),
          .mass = mass,
          .size = std::max({extent.x, extent.y, extent.z})};
}

ContactBody BodyTable::describe(const btCollisionObject& body, const Spot& spot) const {
  ContactBody described = describe(body);
  const auto given = pieces_.find(&body);
  if (given == pieces_.end() || body.getCollisionShape()->isConvex()) return described;
  const auto& [parts, children_are_hidden] = given->second;
  Piece piece = spot.piece;
  // Bullet names no piece for a soft body's contact, nor for the predicted one of a fast body.
  if (piece.index < 0 || children_are_hidden) {
    const float margin = 0.1F / metres_per_unit();
    piece = cast_at(body, to_bullet(spot.point + spot.outwards * margin),
                    to_bullet(spot.point - spot.outwards * (spot.gap + margin)))
                .piece;
  }
  const int part = std::max(piece.part, 0);
  if (part < std::ssize(parts) && piece.index >= 0 && piece.index < std::ssize(parts[part])) {
    described.material = parts[part][piece.index];
  }
  return described;
}

bool BodyTable::sounds(const btCollisionObject& body) const {
  const btRigidBody* rigid = btRigidBody::upcast(&body);
  const bool is_character = rigid != nullptr && body.getCollisionShape()->getShapeType() == CAPSULE_SHAPE_PROXYTYPE &&
                            !body.isStaticOrKinematicObject() &&
                            stays_upright(from_bullet(rigid->getAngularFactor()), space_);
  return body.hasContactResponse() && !is_character;
}

}  // namespace knell::bullet
