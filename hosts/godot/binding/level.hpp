#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "godot_api.hpp"
#include "knell/mesh.hpp"

namespace knell::godot {

/// A copy of the scene's colliders for rays to meet, each piece of which follows a node. Rays then need neither the
/// physics engine nor its thread.
class Level {
 public:
  static constexpr const char* class_name = "KnellLevel";
  static void register_class();

  /// These add to the next piece. Each transform is from the shape's space into the world's.
  void begin_piece(std::uint64_t node);
  void add_box(const Transform& transform, Vec3 size, Material material);
  void add_faces(const Transform& transform, const Variant& corners, Material material);
  void add_hull(const Transform& transform, const Variant& points, Material material);
  void add_heights(const Transform& transform, const Variant& heights, std::size_t width, Material material);
  void end_piece(BodyId body);
  void remove(BodyId body);
  /// Moves each piece to its node.
  void follow();
  /// `node` is the body itself, or one of its CollisionShape3Ds.
  void watch(BodyId body, std::uint64_t node);
  /// The bodies whose layers, or whose shapes' `disabled`, have changed since they were watched.
  Variant switched() const;

  const std::shared_ptr<MeshGeometry> geometry = std::make_shared<MeshGeometry>();

 private:
  struct Piece {
    std::uint64_t node = 0;
    Transform transform{};
    PieceId id{};
  };

  Transform into_piece(const Transform& transform) const;
  void add_triangle(const Transform& local, Vec3 a, Vec3 b, Vec3 c, Material material);

  std::unordered_multimap<BodyId, Piece> pieces_;
  std::unordered_multimap<BodyId, std::pair<std::uint64_t, std::int64_t>> watched_;
  Piece next_{};
  MeshShape shape_{};
};

}  // namespace knell::godot
