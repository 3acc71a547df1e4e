#include "body_table.hpp"

#include <algorithm>

#include "knell/material.hpp"

namespace knell::jolt {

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
  JPH::SubShapeID within_leaf;
  for (const JPH::Shape* each : {piece ? shape.GetLeafShape(*piece, within_leaf) : &shape, &shape}) {
    if (const auto found = shapes_.find(each); found != shapes_.end()) return found->second.material;
  }
  return std::nullopt;
}

ContactBody BodyTable::describe(const JPH::Body& body, std::optional<JPH::SubShapeID> piece) const {
  const std::optional<Material> given = given_material(body, piece);
  ContactBody described{.id = id_of(body.GetID()),
                        .material = given.value_or(body.IsSoftBody() ? Material::rubber : Material::stone)};
  const float inverse_mass = body.IsDynamic() ? body.GetMotionProperties()->GetInverseMass() : 0;
  if (inverse_mass <= 0) return described;

  const JPH::Shape& shape = *body.GetShape();
  described.mass = 1 / inverse_mass;
  described.size = shape.GetLocalBounds().GetSize().ReduceMax() * metres_per_unit_;
  if (given || body.IsSoftBody()) return described;
  const float volume = shape.GetVolume() * metres_per_unit_ * metres_per_unit_ * metres_per_unit_;
  described.material = guess_material({.density = volume > 0 ? described.mass / volume : 0,
                                       .stiffness = body.GetRestitution() > 0.7F ? 1e6F : 0,
                                       .roughness = body.GetFriction()});
  return described;
}

}  // namespace knell::jolt
