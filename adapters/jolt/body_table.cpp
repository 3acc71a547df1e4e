#include "body_table.hpp"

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

ContactBody BodyTable::describe(const JPH::Body& body, std::optional<JPH::SubShapeID> piece) const {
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
  return {.id = id_of(body.GetID()),
          .material = given ? *given : guess(),
          .mass = mass,
          .size = mass > 0 ? shape.GetLocalBounds().GetSize().ReduceMax() * scale : 0};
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
