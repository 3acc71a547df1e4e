#include <mutex>
#include <optional>
#include <shared_mutex>
#include <utility>

#include "boxes.hpp"
#include "knell/internal/part_watcher.hpp"
#include "mesh_piece.hpp"

namespace knell {
namespace {

/// Pieces that have strayed from their neighbours in the tree make rays slower.
constexpr std::size_t moves_a_piece_between_builds = 8;

/// Where a placement's rotation takes the three axes.
struct PieceAxes {
  Vec3 x, y, z;

  explicit PieceAxes(const Placement& placement) {
    const Placement turn{.rotation = placement.rotation};
    x = turn.apply({1, 0, 0});
    y = turn.apply({0, 1, 0});
    z = turn.apply({0, 0, 1});
  }
  Vec3 to_piece(Vec3 world) const { return {dot(world, x), dot(world, y), dot(world, z)}; }
  Vec3 to_world(Vec3 own) const { return x * own.x + y * own.y + z * own.z; }
};

bool is_usable(const Placement& placement) {
  return within_mesh_range(placement.position) && is_finite(placement.apply({1, 1, 1}));
}

MeshBox placed_bounds(const MeshBox& own, const Placement& placement) {
  MeshBox bounds{placement.apply(own.min), placement.apply(own.min)};
  for (unsigned corner = 1; corner < 8; ++corner) enclose(bounds, placement.apply(box_corner(own, corner)));
  return bounds;
}

bool box_contains(const MeshBox& outer, const MeshBox& inner) {
  const MeshBox both = joined(outer, inner);
  return both.min == outer.min && both.max == outer.max;
}

}  // namespace

Placement Placement::turned(Vec3 axis, float radians, Vec3 position) {
  const Vec3 part = normalized(axis, {0, 1, 0}) * std::sin(radians / 2);
  return {position, {part.x, part.y, part.z, std::cos(radians / 2)}};
}

Vec3 Placement::apply(Vec3 point) const {
  const Vec3 axis{rotation[0], rotation[1], rotation[2]};
  const float norm = dot(axis, axis) + rotation[3] * rotation[3];
  return position + point + cross(axis, cross(axis, point) + point * rotation[3]) * (2 / norm);
}

struct MeshGeometry::Parts {
  struct Placed {
    PieceId id;
    std::shared_ptr<const MeshPiece::Built> piece;
    BodyId body;
    Placement placement;
    PieceAxes axes;
    MeshBox bounds;
    MeshBox room_to_move;  ///< What the tree holds for it.
  };

  std::shared_mutex mutex;
  std::vector<Placed> pieces;  ///< In the order of their ids.
  std::uint64_t last_id = 0;
  BoxTree tree;
  std::size_t moves_in_tree = 0;  ///< Since it was built.
  bool tree_is_stale = false;     ///< Many changes in one frame cost one build, at the next ray.

  /// The latest changes, as a ring. Change number `n` is at `n % size`, unless it is before `oldest_change`.
  std::vector<MeshBox> changes = std::vector<MeshBox>(64);
  std::uint64_t change_count = 0, oldest_change = 0;

  void note_change(const MeshBox& bounds) {
    changes[change_count++ % changes.size()] = bounds;
    if (change_count - oldest_change > changes.size()) ++oldest_change;
  }

  /// Keeps room for every piece to move twice between two calls of `changes()`.
  void reserve_changes() {
    if (changes.size() >= 2 * pieces.size()) return;
    std::vector<MeshBox> larger(2 * changes.size());
    for (std::uint64_t n = oldest_change; n < change_count; ++n)
      larger[n % larger.size()] = changes[n % changes.size()];
    changes = std::move(larger);
  }

  auto find(PieceId id) {
    const auto found = std::ranges::lower_bound(pieces, id, {}, &Placed::id);
    return found != pieces.end() && found->id == id ? found : pieces.end();
  }

  void refresh_tree() {
    const std::unique_lock lock{mutex};
    if (!std::exchange(tree_is_stale, false)) return;
    tree.build(pieces.size(), [this](std::size_t index) { return pieces[index].room_to_move; });
    moves_in_tree = 0;
  }

  static void cast_at_piece(const void* pieces, std::size_t index, Ray& ray, RayHit& hit) {
    const Placed& placed = static_cast<const Placed*>(pieces)[index];
    if (placed.body != 0 && placed.body == ray.ignore) return;
    Ray own{placed.axes.to_piece(ray.origin - placed.placement.position), placed.axes.to_piece(ray.direction),
            ray.length};
    RayHit found;
    placed.piece->cast(own, found);
    if (!found) return;
    ray.length = found.distance;
    hit = {found.distance, placed.axes.to_world(found.normal), found.material, placed.body,
           static_cast<PartId>(placed.id)};
  }
};

MeshGeometry::MeshGeometry() : parts_(std::make_unique<Parts>()) {}
MeshGeometry::~MeshGeometry() = default;

PieceId MeshGeometry::add(MeshPiece piece, const Placement& placement, BodyId body) {
  if (!is_usable(placement)) return {};
  const MeshBox bounds = padded(placed_bounds(piece.bounds(), placement));
  const std::unique_lock lock{parts_->mutex};
  const PieceId id{++parts_->last_id};
  parts_->pieces.push_back({id, std::move(piece.built_), body, placement, PieceAxes{placement}, bounds, bounds});
  parts_->tree.reserve(parts_->pieces.size());
  parts_->tree_is_stale = true;
  parts_->reserve_changes();
  parts_->note_change(bounds);
  return id;
}

Result<PieceId> MeshGeometry::add(MeshShape shape, const Placement& placement, BodyId body) {
  if (!is_usable(placement)) return Error{"the placement is not finite, or its rotation is all zeros"};
  Result<MeshPiece> piece = MeshPiece::build(std::move(shape));
  if (!piece) return piece.error();
  return add(*std::move(piece), placement, body);
}

void MeshGeometry::move(PieceId piece, const Placement& placement) {
  if (!is_usable(placement)) return;
  const std::unique_lock lock{parts_->mutex};
  const auto placed = parts_->find(piece);
  if (placed == parts_->pieces.end()) return;
  if (placed->placement == placement) return;
  const MeshBox bounds = padded(placed_bounds(placed->piece->bounds, placement));
  parts_->note_change(joined(bounds, placed->bounds));
  placed->placement = placement;
  placed->axes = PieceAxes{placement};
  placed->bounds = bounds;
  if (box_contains(placed->room_to_move, bounds)) return;
  placed->room_to_move = padded(bounds, distance(bounds.min, bounds.max) / 4);
  if (parts_->tree_is_stale) return;
  parts_->tree.move(static_cast<std::size_t>(placed - parts_->pieces.begin()), placed->room_to_move);
  ++parts_->moves_in_tree;
  parts_->tree_is_stale = parts_->moves_in_tree > moves_a_piece_between_builds * parts_->pieces.size();
}

void MeshGeometry::shift_origin(Vec3 offset) const {
  if (!within_mesh_range(offset)) return;
  const std::unique_lock lock{parts_->mutex};
  for (Parts::Placed& placed : parts_->pieces) {
    placed.placement.position += offset;
    placed.bounds = placed.room_to_move = padded(placed_bounds(placed.piece->bounds, placed.placement));
  }
  for (MeshBox& change : parts_->changes) change = {change.min + offset, change.max + offset};
  parts_->tree_is_stale = true;
}

void MeshGeometry::remove(PieceId piece) {
  std::shared_ptr<const MeshPiece::Built> freed_after_the_lock;
  const std::unique_lock lock{parts_->mutex};
  const auto placed = parts_->find(piece);
  if (placed == parts_->pieces.end()) return;
  parts_->note_change(placed->bounds);
  freed_after_the_lock = std::move(placed->piece);
  parts_->pieces.erase(placed);
  parts_->tree_is_stale = true;
}

std::optional<MeshPiece> MeshGeometry::piece(PieceId id) const {
  const std::shared_lock lock{parts_->mutex};
  const auto placed = parts_->find(id);
  return placed == parts_->pieces.end() ? std::nullopt : std::optional{MeshPiece{placed->piece}};
}

std::optional<PartPose> MeshGeometry::pose(PartId part) const {
  const std::shared_lock lock{parts_->mutex};
  const auto placed = parts_->find(PieceId{part});
  if (placed == parts_->pieces.end()) return std::nullopt;
  const auto [x, y, z, w] = placed->placement.rotation;
  const float size = std::sqrt(x * x + y * y + z * z + w * w);
  return PartPose{placed->placement.position, {x / size, y / size, z / size, w / size}};
}

std::optional<std::size_t> MeshGeometry::changes(std::uint64_t& cursor, std::span<ChangedBox> boxes) const {
  const std::shared_lock lock{parts_->mutex};
  if (boxes.empty()) return 0;
  std::uint64_t next = std::exchange(cursor, parts_->change_count);
  if (next < parts_->oldest_change || next > cursor) {
    boxes[0] = {Vec3{1, 1, 1} * -mesh_range, Vec3{1, 1, 1} * mesh_range};
    return 1;
  }
  std::size_t count = 0;
  for (; next < cursor; ++next) {
    const MeshBox& change = parts_->changes[next % parts_->changes.size()];
    count = add_change(boxes, count, {change.min, change.max});
  }
  return count;
}

void MeshGeometry::cast(std::span<const Ray> rays, std::span<RayHit> hits) const {
  std::shared_lock lock{parts_->mutex};
  while (parts_->tree_is_stale) {
    lock.unlock();
    parts_->refresh_tree();
    lock.lock();
  }
  for (std::size_t i = 0; i < std::min(rays.size(), hits.size()); ++i) {
    Ray ray = rays[i];
    hits[i] = {};
    if (within_mesh_range(ray.origin) && within_mesh_range(ray.direction) && ray.length >= 0) {
      parts_->tree.cast(ray, hits[i], Parts::cast_at_piece, parts_->pieces.data());
    }
  }
}

}  // namespace knell
