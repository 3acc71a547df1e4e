#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionObject.h>

#include <optional>
#include <unordered_map>
#include <vector>

#include "knell/contact.hpp"

namespace knell::bullet {

BodyId id_of(const btCollisionObject& body);

/// The materials that a game has given its bodies, and what knell makes of the rest.
class BodyTable {
 public:
  explicit BodyTable(float metres_per_unit) : metres_per_unit_(metres_per_unit) {}

  void set_material(const btCollisionObject& body, Material material);
  void set_materials(const btCollisionObject& body, std::vector<Material> materials, int mesh_part);
  void forget(const btCollisionObject& body);

  /// The whole body.
  ContactBody describe(const btCollisionObject& body) const;
  /// The material of one triangle or child, where the game gave one.
  std::optional<Material> material_of_piece(const btCollisionObject& body, int mesh_part, int index) const;
  float metres_per_unit() const { return metres_per_unit_; }

 private:
  float metres_per_unit_;
  std::unordered_map<const btCollisionObject*, Material> whole_;
  std::unordered_map<const btCollisionObject*, std::vector<std::vector<Material>>> pieces_;
};

}  // namespace knell::bullet
