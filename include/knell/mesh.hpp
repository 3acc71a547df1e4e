#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "knell/geometry.hpp"
#include "knell/material.hpp"
#include "knell/result.hpp"
#include "knell/space.hpp"

/// Geometry from boxes, triangles and level files, in the game's space. Link `knell::mesh`.
namespace knell {

/// Solid, whatever its size.
struct MeshBox {
  Vec3 min{}, max{};
  Material material = Material::standard;
};

/// Met from both sides, however it is wound.
struct MeshTriangle {
  std::array<Vec3, 3> corners{};
  Material material = Material::standard;
};

struct MeshShape {
  std::vector<MeshBox> boxes{};
  std::vector<MeshTriangle> triangles{};
};

/// Its twelve triangles, wound anticlockwise as seen from outside.
std::array<MeshTriangle, 12> box_triangles(const MeshBox& box);

struct MeshOptions {
  float scale = 1;
  Space::Up up = Space::Up::y;  ///< The file's up axis, which is turned to Y.
  /// By the file's own material names, in any letter case. A name that is not here goes by an obvious word in it.
  std::map<std::string, Material> materials{};
  Material material = Material::standard;  ///< For whatever is still left.
  const MaterialTable* table = nullptr;    ///< Where words are looked up. Default: the built-in materials.
  /// The faces of these materials are left out, as are an editor's invisible brushes unless `materials` names them.
  std::vector<std::string> left_out{};
};

/// The triangles of an OBJ, glTF or GLB file. Any thread. An error starts with the file's name. It is in
/// `knell::import`, which `knell::mesh` brings wherever that is built.
Result<MeshShape> load_mesh(const std::filesystem::path& path, const MeshOptions& options = {});
/// True for a name that ends in `.obj`, `.gltf` or `.glb`, in any letter case. Also in `knell::import`.
bool is_level_file_name(const std::filesystem::path& file);

/// A shape made ready for rays. It never changes, and copies share it.
class MeshPiece {
 public:
  /// Any thread. This is the slow step for a large shape. It refuses a number that is not finite.
  static Result<MeshPiece> build(MeshShape shape);

  const MeshShape& shape() const;
  /// The box round all of it.
  MeshBox bounds() const;

  /// For handing it to the same build of knell where memory is not shared, as between a page and its audio worklet.
  /// Returns how many bytes that takes, and writes them if they fit.
  std::size_t to_bytes(std::span<std::byte> bytes) const;
  /// It builds no triangles, and its `shape()` has only the boxes. Given an `owner` that keeps the bytes, and bytes
  /// aligned to 64, it does not copy them either.
  static Result<MeshPiece> from_bytes(std::span<const std::byte> bytes, std::shared_ptr<const void> owner = {});

 private:
  friend class MeshGeometry;
  struct Built;
  explicit MeshPiece(std::shared_ptr<const Built> built) : built_(std::move(built)) {}
  std::shared_ptr<const Built> built_;
};

/// A piece is turned about its own origin, then moved.
struct Placement {
  Vec3 position{};
  std::array<float, 4> rotation{0, 0, 0, 1};  ///< A quaternion: x, y, z, w.

  /// Anticlockwise about `axis`, as seen from its tip in a right-handed space.
  static Placement turned(Vec3 axis, float radians, Vec3 position = {});
  Vec3 apply(Vec3 point) const;
  friend bool operator==(const Placement&, const Placement&) = default;
};

/// Safe to keep: once its piece is removed, calls ignore it. Zero is null.
enum class PieceId : std::uint64_t {};

/// Pieces for rays to meet. Any thread may call anything at any time, and no call builds a piece again.
class MeshGeometry final : public Geometry {
 public:
  MeshGeometry();
  ~MeshGeometry() override;
  MeshGeometry(const MeshGeometry&) = delete;
  MeshGeometry& operator=(const MeshGeometry&) = delete;

  /// Rays that ignore `body` pass through the piece. A placement that is not finite adds nothing and gives null.
  PieceId add(MeshPiece piece, const Placement& placement = {}, BodyId body = 0);
  /// Builds the piece and adds it.
  Result<PieceId> add(MeshShape shape, const Placement& placement = {}, BodyId body = 0);
  /// A placement that is not finite is ignored.
  void move(PieceId piece, const Placement& placement);
  void remove(PieceId piece);
  /// None once it is removed.
  std::optional<MeshPiece> piece(PieceId id) const;

  /// A ray that starts inside a box leaves it freely.
  void cast(std::span<const Ray> rays, std::span<RayHit> hits) const override;
  /// Moves every piece, which counts as no change.
  void shift_origin(Vec3 offset) const override;
  /// A hit's part is the number of its `PieceId`.
  std::optional<PartPose> pose(PartId part) const override;
  std::optional<std::size_t> changes(std::uint64_t& cursor, std::span<ChangedBox> boxes) const override;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace knell
