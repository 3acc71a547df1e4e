#pragma once

// Jolt.h must come before any other of its headers.
#include <Jolt/Jolt.h>

#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Collision/PhysicsMaterial.h>

#include <optional>
#include <unordered_map>
#include <vector>

#include "knell/contact.hpp"

namespace knell::jolt {

inline Vec3 from_jolt(JPH::Vec3Arg vector) { return {vector.GetX(), vector.GetY(), vector.GetZ()}; }
inline JPH::Vec3 to_jolt(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

/// The high bit keeps it from 0 and apart from a mesh's ids.
inline BodyId id_of(const JPH::BodyID& body) {
  return body.IsInvalid() ? 0 : (BodyId{1} << 61U) | body.GetIndexAndSequenceNumber();
}

/// The materials that a game has given, and what knell makes of the rest. Any number of threads may read it.
class BodyTable {
 public:
  explicit BodyTable(const Space& space) : space_(space) {}

  void set_material(const JPH::PhysicsMaterial& surface, Material material) {
    surfaces_[&surface] = {&surface, material};
  }
  void set_material(const JPH::Shape& shape, Material material) { shapes_[&shape] = {&shape, material}; }
  void set_material(const JPH::BodyID& body, Material material);

  /// With no piece, only what was given to the body or its whole shape counts.
  ContactBody describe(const JPH::Body& body, std::optional<JPH::SubShapeID> piece,
                       std::optional<Vec3> point = {}) const;
  /// A dynamic capsule that cannot tip over, as `JPH::Character` makes.
  bool is_character(const JPH::Body& body) const;
  float metres_per_unit() const { return space_.metres_per_unit; }

 private:
  template <class Key>
  struct Given {
    Key key{};
    Material material = Material::standard;
  };

  std::optional<Material> given_material(const JPH::Body& body, std::optional<JPH::SubShapeID> piece) const;

  Space space_;
  std::vector<Given<JPH::BodyID>> bodies_;  ///< By index. A new body at the same index has another id.
  // Each holds a reference, so that nothing new can come to have its address.
  std::unordered_map<const JPH::PhysicsMaterial*, Given<JPH::RefConst<JPH::PhysicsMaterial>>> surfaces_;
  std::unordered_map<const JPH::Shape*, Given<JPH::RefConst<JPH::Shape>>> shapes_;
};

}  // namespace knell::jolt
