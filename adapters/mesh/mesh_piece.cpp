#include "mesh_piece.hpp"

#include <cstring>
#include <optional>
#include <utility>

#include "boxes.hpp"

namespace knell {
namespace {

/// Also puts each box's corners in order. None if a corner is out of range.
std::optional<MeshBox> bounds_of(MeshShape& shape) {
  std::optional<MeshBox> bounds;
  bool in_range = true;
  const auto take = [&](Vec3 point) {
    in_range = in_range && within_mesh_range(point);
    if (!bounds) bounds = {point, point};
    enclose(*bounds, point);
  };
  for (MeshBox& box : shape.boxes) {
    take(box.min);
    take(box.max);
    enclose(box, std::exchange(box.max, box.min));
  }
  for (const MeshTriangle& triangle : shape.triangles) std::ranges::for_each(triangle.corners, take);
  return in_range ? std::optional{bounds.value_or(MeshBox{})} : std::nullopt;
}

/// The start of a piece's bytes. The nodes, the packets and the boxes follow.
struct alignas(64) PieceHeader {
  std::uint64_t layout =
      std::uint64_t{sizeof(BoxTree::Node)} << 32U | sizeof(TriangleTree::Packet) << 16U | sizeof(MeshBox);
  std::uint32_t nodes = 0, packets = 0, boxes = 0;
  MeshBox bounds{};

  std::uint64_t packets_at() const { return sizeof(PieceHeader) + std::uint64_t{nodes} * sizeof(BoxTree::Node); }
  std::uint64_t boxes_at() const { return packets_at() + std::uint64_t{packets} * sizeof(TriangleTree::Packet); }
  std::uint64_t size() const { return boxes_at() + std::uint64_t{boxes} * sizeof(MeshBox); }
};

/// Whether every child is a leaf that exists or a later node, so that a ray's walk ends.
bool is_whole(const TriangleTree& tree) {
  for (std::ptrdiff_t node = 0; node < std::ssize(tree.nodes); ++node) {
    for (const std::int32_t child : tree.nodes[node].child) {
      if (child < 0 ? ~child >= std::ssize(tree.packets) : child <= node || child >= std::ssize(tree.nodes))
        return false;
    }
  }
  return true;
}

}  // namespace

std::array<MeshTriangle, 12> box_triangles(const MeshBox& box) {
  constexpr std::array<std::array<unsigned, 4>, 6> faces{
      {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
  std::array<MeshTriangle, 12> triangles;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    const auto& face = faces[i / 2];
    triangles[i] = {{box_corner(box, face[0]), box_corner(box, face[1 + i % 2]), box_corner(box, face[2 + i % 2])},
                    box.material};
  }
  return triangles;
}

Result<MeshPiece> MeshPiece::build(MeshShape shape) {
  const std::optional<MeshBox> bounds = bounds_of(shape);
  if (!bounds) return Error{"a corner is not a finite number, or is absurdly far away"};
  auto built = std::make_shared<Built>();
  built->bounds = *bounds;
  built->shape = std::move(shape);
  built->triangles = TriangleTree::of(built->shape.triangles);
  built->solids = SolidTree::of(built->shape.boxes);
  return MeshPiece{std::move(built)};
}

std::size_t MeshPiece::to_bytes(std::span<std::byte> bytes) const {
  const TriangleTree& tree = built_->triangles;
  const std::span boxes = built_->shape.boxes;
  const PieceHeader header{.nodes = static_cast<std::uint32_t>(tree.nodes.size()),
                           .packets = static_cast<std::uint32_t>(tree.packets.size()),
                           .boxes = static_cast<std::uint32_t>(boxes.size()),
                           .bounds = built_->bounds};
  if (bytes.size() >= header.size()) {
    auto next = std::ranges::copy(std::as_bytes(std::span{&header, 1}), bytes.begin()).out;
    for (const auto part : {std::as_bytes(tree.nodes), std::as_bytes(tree.packets), std::as_bytes(boxes)})
      next = std::copy(part.begin(), part.end(), next);
  }
  return static_cast<std::size_t>(header.size());
}

Result<MeshPiece> MeshPiece::from_bytes(std::span<const std::byte> bytes, std::shared_ptr<const void> owner) {
  const Error foreign{"the bytes are not a piece from this build of knell"};
  PieceHeader header;
  if (bytes.size() < sizeof header) return foreign;
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.layout != PieceHeader{}.layout || header.size() != bytes.size()) return foreign;
  const std::byte* start = bytes.data();
  if (!owner || reinterpret_cast<std::uintptr_t>(start) % alignof(PieceHeader) != 0) {
    const auto copy = std::make_shared<std::vector<PieceHeader>>(bytes.size() / sizeof header + 1);
    start = static_cast<std::byte*>(std::memcpy(static_cast<void*>(copy->data()), start, bytes.size()));
    owner = copy;
  }
  const auto* boxes = reinterpret_cast<const MeshBox*>(start + header.boxes_at());
  const Result<MeshPiece> solids = build({.boxes = {boxes, boxes + header.boxes}});
  if (!solids) return foreign;
  auto built = std::make_shared<Built>(*solids->built_);
  built->bounds = header.bounds;
  built->triangles = {{reinterpret_cast<const BoxTree::Node*>(start + sizeof header), header.nodes},
                      {reinterpret_cast<const TriangleTree::Packet*>(start + header.packets_at()), header.packets},
                      std::move(owner)};
  const bool is_in_range = within_mesh_range(header.bounds.min / 3) && within_mesh_range(header.bounds.max / 3);
  if (!is_in_range || !is_whole(built->triangles)) return foreign;
  return MeshPiece{std::move(built)};
}

const MeshShape& MeshPiece::shape() const { return built_->shape; }
MeshBox MeshPiece::bounds() const { return built_->bounds; }

}  // namespace knell
