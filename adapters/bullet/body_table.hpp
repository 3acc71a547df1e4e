#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionObject.h>
#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>

#include <unordered_map>
#include <vector>

#include "knell/contact.hpp"

namespace knell::bullet {

/// A mesh's triangle, or a compound's child (whose part is -1). An index of -1 is none.
struct Piece {
  int part = -1, index = -1;
};

/// A ray's nearest hit, with the piece that Bullet names for it.
struct NearestPiece : btCollisionWorld::RayResultCallback {
  btScalar addSingleResult(btCollisionWorld::LocalRayResult& hit, bool normal_is_in_world) override;

  btVector3 normal{0, 0, 0};
  Piece piece;
};

/// True for a compound with a mesh or a compound in it, of which Bullet names the innermost piece in place of the
/// child.
bool hides_its_children(const btCollisionShape& shape);
/// A ray against one body. Of a compound, the piece is always the child.
NearestPiece cast_at(const btCollisionObject& body, const btVector3& from, const btVector3& to);

BodyId id_of(const btCollisionObject& body);

/// Where a ray or another body met a body.
struct Spot {
  Vec3 point{}, outwards{};
  float gap = 0;  ///< The surface may be this much further in.
  Piece piece{};  ///< If Bullet names one.
};

/// The materials that a game has given its bodies, and what knell makes of the rest.
class BodyTable {
 public:
  explicit BodyTable(const Space& space) : space_(space) {}

  void set_material(const btCollisionObject& body, Material material, std::optional<bool> solid = {});
  void set_materials(const btCollisionObject& body, std::vector<Material> materials, int mesh_part);
  void forget(const btCollisionObject& body);

  /// The whole body.
  ContactBody describe(const btCollisionObject& body) const { return describe_at(body, std::nullopt); }
  /// With the material of the triangle or child at that spot, where the game gave one.
  ContactBody describe(const btCollisionObject& body, const Spot& spot) const;
  /// False for a sensor and for a character's capsule.
  bool sounds(const btCollisionObject& body) const;
  float metres_per_unit() const { return space_.metres_per_unit; }

 private:
  struct Given {
    Material material = Material::standard;
    std::optional<bool> solid{};
  };
  struct PieceMaterials {
    std::vector<std::vector<Material>> by_part;
    bool children_are_hidden = false;
  };

  ContactBody describe_at(const btCollisionObject& body, std::optional<Vec3> point) const;

  Space space_;
  std::unordered_map<const btCollisionObject*, Given> whole_;
  std::unordered_map<const btCollisionObject*, PieceMaterials> pieces_;
};

}  // namespace knell::bullet
