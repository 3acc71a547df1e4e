#include "body_table.hpp"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/Shape/CompoundShape.h>
#include <Jolt/Physics/Collision/Shape/DecoratedShape.h>

#include <algorithm>

#include "knell/body_traits.hpp"

namespace knell::jolt {
namespace {

/// What a scaled, moved or compound shape holds, with `piece` made relative to that. Null for any other.
const JPH::Shape* inner_shape(const JPH::Shape& shape, std::optional<JPH::SubShapeID>& piece) {
  if (shape.GetType() == JPH::EShapeType::Decorated)
    return static_cast<const JPH::DecoratedShape&>(shape).GetInnerShape();
  if (shape.GetType() != JPH::EShapeType::Compound || !piece) return nullptr;
  const auto& compound = static_cast<const JPH::CompoundShape&>(shape);
  const JPH::SubShapeID whole = *piece;
  const JPH::uint32 child = compound.GetSubShapeIndexFromID(whole, *piece);
  return child < compound.GetNumSubShapes() ? compound.GetSubShape(child).mShape.GetPtr() : nullptr;
}

/// A hull counts as the box round it, and anything more intricate as its material's usual shape.
Form form_of(const JPH::Shape& shape) {
  using enum JPH::EShapeSubType;
  const JPH::EShapeSubType type = shape.GetSubType();
  if (type == Sphere) return Form::sphere;
  if (type == Cylinder || type == Capsule || type == TaperedCapsule || type == TaperedCylinder) return Form::cylinder;
  return shape.GetType() == JPH::EShapeType::Convex ? Form::box : Form::usual;
}

void read_collider(const JPH::Body& body, std::optional<Vec3> point, float metres_per_unit, ContactBody& described) {
  // Inside any shapes that only move, turn or scale another.
  JPH::TransformedShape leaf = body.GetTransformedShape();
  std::optional<JPH::SubShapeID> piece;
  const JPH::Shape* inner = leaf.mShape;
  while (const JPH::Shape* next = inner_shape(*inner, piece)) inner = next;
  if (inner != leaf.mShape && inner->GetType() == JPH::EShapeType::Convex) {
    JPH::AnyHitCollisionCollector<JPH::TransformedShapeCollector> collector;
    leaf.CollectTransformedShapes(leaf.GetWorldSpaceBounds(), collector);
    if (collector.HadHit()) leaf = collector.mHit;
  }
  const JPH::AABox bounds = leaf.mShape->GetLocalBounds().Scaled(leaf.GetShapeScale());
  if (point) point = from_jolt(JPH::Vec3(leaf.GetInverseCenterOfMassTransform() * JPH::RVec3(to_jolt(*point))));
  describe_collider(described, form_of(*leaf.mShape), 1, from_jolt(bounds.mMin), from_jolt(bounds.mMax), point,
                    metres_per_unit);
}

}  // namespace

void BodyTable::set_material(const JPH::BodyID& body, Material material) {
  if (body.IsInvalid()) return;
  bodies_.resize(std::max<std::size_t>(bodies_.size(), body.GetIndex() + 1));
  bodies_[body.GetIndex()] = {body, material};
}

std::optional<Material> BodyTable::given_material(const JPH::Body& body, std::optional<JPH::SubShapeID> piece) const {
  const JPH::Shape& shape = *body.GetShape();
  if (piece && !surfaces_.empty()) {
    if (const auto found = surfaces_.find(shape.GetMaterial(*piece)); found != surfaces_.end())
      return found->second.material;
  }
  const std::size_t index = body.GetID().GetIndex();
  if (index < bodies_.size() && bodies_[index].key == body.GetID()) return bodies_[index].material;
  if (shapes_.empty()) return std::nullopt;
  std::optional<Material> innermost;
  for (const JPH::Shape* each = &shape; each != nullptr; each = inner_shape(*each, piece)) {
    if (const auto found = shapes_.find(each); found != shapes_.end()) innermost = found->second.material;
  }
  return innermost;
}

ContactBody BodyTable::describe(const JPH::Body& body, std::optional<JPH::SubShapeID> piece,
                                std::optional<Vec3> point) const {
  const JPH::Shape& shape = *body.GetShape();
  const float scale = metres_per_unit();
  const float inverse_mass = body.IsDynamic() ? body.GetMotionProperties()->GetInverseMass() : 0;
  const float mass = inverse_mass > 0 ? 1 / inverse_mass : 0;
  const auto guess = [&] {
    return guess_body_material(
        {.mass = mass,
         .volume = mass > 0 && body.IsRigidBody() ? shape.GetVolume() * scale * scale * scale : 0,
         .friction = body.GetFriction(),
         .restitution = body.GetRestitution(),
         .soft = body.IsSoftBody()});
  };
  const std::optional<Material> given = given_material(body, piece);
  ContactBody described{.id = id_of(body.GetID()), .material = given ? *given : guess(), .mass = mass};
  if (mass > 0) read_collider(body, point, scale, described);
  return described;
}

bool BodyTable::is_character(const JPH::Body& body) const {
  if (!body.IsDynamic()) return false;
  if (!stays_upright(from_jolt(body.GetMotionProperties()->LockAngular(JPH::Vec3::sReplicate(1))), space_))
    return false;
  std::optional<JPH::SubShapeID> whole;
  const JPH::Shape* shape = body.GetShape();
  while (const JPH::Shape* inner = inner_shape(*shape, whole)) shape = inner;
  return shape->GetSubType() == JPH::EShapeSubType::Capsule;
}

}  // namespace knell::jolt
