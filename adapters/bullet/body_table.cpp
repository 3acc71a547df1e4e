#include "body_table.hpp"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>
#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btCompoundShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>
#include <BulletSoftBody/btSoftBody.h>

#include <algorithm>
#include <utility>

#include "knell/body_traits.hpp"
#include "rigid_motions.hpp"
#include "vectors.hpp"

namespace knell::bullet {
namespace {

/// A ray against some shapes of one body.
struct PieceSearch final : btDbvt::ICollide {
  PieceSearch(const btCollisionObject& searched, const btVector3& start, const btVector3& end)
      : body(searched), from(btMatrix3x3::getIdentity(), start), to(btMatrix3x3::getIdentity(), end) {}

  /// True if it is the nearest hit so far.
  bool hits(const btCollisionShape* shape, const btTransform& place) {
    const btScalar before = nearest.m_closestHitFraction;
    const btCollisionObjectWrapper placed(nullptr, shape, &body, place, -1, -1);
    btCollisionWorld::rayTestSingleInternal(from, to, &placed, nearest);
    return nearest.m_closestHitFraction < before;
  }

  void try_child(int index) {
    const auto& compound = static_cast<const btCompoundShape&>(*body.getCollisionShape());
    if (hits(compound.getChildShape(index), body.getWorldTransform() * compound.getChildTransform(index)))
      child = index;
  }

  using btDbvt::ICollide::Process;
  void Process(const btDbvtNode* leaf) override { try_child(leaf->dataAsInt); }

  const btCollisionObject& body;
  btTransform from, to;
  NearestPiece nearest;
  int child = -1;
};

}  // namespace

btScalar NearestPiece::addSingleResult(btCollisionWorld::LocalRayResult& hit, bool normal_is_in_world) {
  m_collisionObject = hit.m_collisionObject;
  normal = hit.m_hitNormalLocal;
  if (!normal_is_in_world) normal = m_collisionObject->getWorldTransform().getBasis() * normal;
  const btCollisionWorld::LocalShapeInfo* info = hit.m_localShapeInfo;
  piece = info != nullptr ? Piece{info->m_shapePart, info->m_triangleIndex} : Piece{};
  return m_closestHitFraction = hit.m_hitFraction;
}

bool hides_its_children(const btCollisionShape& shape) {
  if (!shape.isCompound()) return false;
  const auto& compound = static_cast<const btCompoundShape&>(shape);
  for (int child = 0; child < compound.getNumChildShapes(); ++child) {
    if (!compound.getChildShape(child)->isConvex()) return true;
  }
  return false;
}

NearestPiece cast_at(const btCollisionObject& body, const btVector3& from, const btVector3& to) {
  const btCollisionShape* shape = body.getCollisionShape();
  const btTransform& place = body.getWorldTransform();
  PieceSearch search(body, from, to);
  if (!shape->isCompound()) return search.hits(shape, place) ? search.nearest : NearestPiece{};
  const auto& compound = static_cast<const btCompoundShape&>(*shape);
  if (const btDbvt* tree = compound.getDynamicAabbTree()) {
    btDbvt::rayTest(tree->m_root, place.invXform(from), place.invXform(to), search);
  } else {
    for (int child = 0; child < compound.getNumChildShapes(); ++child) search.try_child(child);
  }
  search.nearest.piece = {.index = search.child};
  return search.nearest;
}

namespace {

/// With the axis of a cylinder. A hull counts as the box round it, and anything more intricate as its material's usual
/// shape.
std::pair<Form, int> form_of(const btCollisionShape& shape) {
  switch (shape.getShapeType()) {
    case SPHERE_SHAPE_PROXYTYPE:
      return {Form::sphere, 1};
    case CYLINDER_SHAPE_PROXYTYPE:
      return {Form::cylinder, static_cast<const btCylinderShape&>(shape).getUpAxis()};
    case CAPSULE_SHAPE_PROXYTYPE:
      return {Form::cylinder, static_cast<const btCapsuleShape&>(shape).getUpAxis()};
    default:
      return {shape.isConvex() ? Form::box : Form::usual, 1};
  }
}

void read_collider(const btCollisionObject& body, std::optional<Vec3> point, float metres_per_unit,
                   ContactBody& described) {
  const btCollisionShape* shape = body.getCollisionShape();
  btTransform place = body.getWorldTransform();
  // A compound of one child only moves it off the centre of mass.
  if (const auto* compound = shape->isCompound() ? static_cast<const btCompoundShape*>(shape) : nullptr;
      compound != nullptr && compound->getNumChildShapes() == 1) {
    place *= compound->getChildTransform(0);
    shape = compound->getChildShape(0);
  }
  btVector3 low, high;
  shape->getAabb(btTransform::getIdentity(), low, high);
  if (point) point = from_bullet(place.invXform(to_bullet(*point)));
  const auto [form, axis] = form_of(*shape);
  describe_collider(described, form, axis, from_bullet(low), from_bullet(high),
                    shape->isSoftBody() ? std::nullopt : point, metres_per_unit);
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

void BodyTable::set_material(const btCollisionObject& body, Material material, std::optional<bool> solid) {
  whole_[&body] = {material, solid};
}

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

ContactBody BodyTable::describe_at(const btCollisionObject& body, std::optional<Vec3> point) const {
  ContactBody described{.id = id_of(body), .mass = mass_of(body)};
  if (described.mass > 0) read_collider(body, point, metres_per_unit(), described);
  const auto given = whole_.find(&body);
  described.material =
      given != whole_.end() ? given->second.material : guessed_material(body, described.mass, described.shape.size);
  if (given != whole_.end()) described.shape.solid = given->second.solid;
  return described;
}

ContactBody BodyTable::describe(const btCollisionObject& body, const Spot& spot) const {
  ContactBody described = describe_at(body, spot.point);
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
