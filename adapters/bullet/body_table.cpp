#include "body_table.hpp"

#include <BulletDynamics/Dynamics/btRigidBody.h>
#include <BulletSoftBody/btSoftBody.h>

#include <algorithm>
#include <utility>

#include "knell/material.hpp"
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
  const btRigidBody* rigid = btRigidBody::upcast(&body);
  return rigid != nullptr && !body.isStaticOrKinematicObject() ? static_cast<float>(rigid->getMass()) : 0;
}

Material guessed_material(const btCollisionObject& body, float mass, Vec3 extent) {
  const bool soft = btSoftBody::upcast(&body) != nullptr;
  if (mass <= 0 && !soft) return Material::stone;
  const float filled = body.getCollisionShape()->getShapeType() == BOX_SHAPE_PROXYTYPE ? 1 : 0.55F;
  return guess_material({.density = soft ? 0 : mass / (filled * extent.x * extent.y * extent.z),
                         .stiffness = soft || body.getRestitution() > 0.7F ? 1e6F : 0,
                         .roughness = static_cast<float>(body.getFriction())});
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
  auto& parts = pieces_[&body];
  parts.resize(std::max(parts.size(), static_cast<std::size_t>(mesh_part) + 1));
  parts[mesh_part] = std::move(materials);
}

void BodyTable::forget(const btCollisionObject& body) {
  whole_.erase(&body);
  pieces_.erase(&body);
}

ContactBody BodyTable::describe(const btCollisionObject& body) const {
  const float mass = mass_of(body);
  const Vec3 extent = mass > 0 ? extent_of(body) * metres_per_unit_ : Vec3{};
  const auto given = whole_.find(&body);
  return {.id = id_of(body),
          .material = given != whole_.end() ? given->second : guessed_material(body, mass, extent),
          .mass = mass,
          .size = std::max({extent.x, extent.y, extent.z})};
}

std::optional<Material> BodyTable::material_of_piece(const btCollisionObject& body, int mesh_part, int index) const {
  if (pieces_.empty() || body.getCollisionShape()->isConvex()) return std::nullopt;
  const auto given = pieces_.find(&body);
  mesh_part = std::max(mesh_part, 0);  // A compound's children have part -1.
  if (given == pieces_.end() || mesh_part >= std::ssize(given->second)) return std::nullopt;
  const std::vector<Material>& materials = given->second[mesh_part];
  if (index < 0 || index >= std::ssize(materials)) return std::nullopt;
  return materials[index];
}

}  // namespace knell::bullet
