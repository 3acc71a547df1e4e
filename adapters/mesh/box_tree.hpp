#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "knell/mesh.hpp"

namespace knell {

/// A bounding volume hierarchy, which finds the boxes that a ray may meet, nearest first. It is built from the top down
/// by the surface area heuristic, with bins (Wald, "On fast construction of SAH-based bounding volume hierarchies").
class BoxTree {
 public:
  static constexpr std::size_t width = 16;
  /// Testing so many side by side takes less time than choosing among them, so they are held in a row of nodes.
  static constexpr std::size_t most_flat_items = 128;

  /// Tests one item, and shortens the ray if it hits.
  using Visit = void (*)(const void* items, std::size_t item, Ray& ray, RayHit& hit);

  /// Boxes side by side, for a ray to be tested against all at once: by axis, then low and high, then by lane. A free
  /// lane is inside out.
  using Faces = std::array<std::array<std::array<float, width>, 2>, 3>;
  struct alignas(64) Node {
    Faces faces;
    std::array<std::int32_t, width> child;  ///< A node's index, or a leaf's with its bits inverted.
  };

  /// A box whose fourth axis is its size, so that a floor can be parted from the small things on it.
  struct Bounds {
    std::array<float, 4> min, max;
  };
  struct Entry {
    Entry(const MeshBox& box, std::size_t index);
    Bounds bounds;
    std::uint32_t item;
  };
  /// Gives the number by which rays will know a leaf.
  using NameLeaf = std::function<std::size_t(std::span<const Entry>)>;

  /// After this, nothing allocates for up to so many items.
  void reserve(std::size_t items);
  /// Builds the tree with a leaf for each of `count` items, whose boxes `bounds_of(index)` gives.
  template <class BoundsOf>
  void build(std::size_t count, BoundsOf bounds_of) {
    entries_.clear();
    for (std::size_t item = 0; item < count; ++item) entries_.emplace_back(bounds_of(item), item);
    build(entries_, 1, [](std::span<const Entry> leaf) { return leaf[0].item; });
  }
  /// Builds it with up to `leaf_size` entries in a leaf, and reorders them.
  void build(std::span<Entry> entries, std::size_t leaf_size, const NameLeaf& name_leaf);
  /// Keeps the tree's shape, so rays grow slower as leaves stray from their neighbours.
  void move(std::size_t leaf, const MeshBox& bounds);

  void cast(Ray& ray, RayHit& hit, Visit visit, const void* items) const {
    if (leaf_slots_.size() > 2) return walk(ray, hit, visit, items);
    for (std::size_t leaf = 0; leaf < leaf_slots_.size(); ++leaf) visit(items, leaf, ray, hit);
  }
  std::span<const Node> nodes() const { return nodes_; }
  /// How many of the first nodes are the root.
  std::size_t roots() const { return roots_; }

 private:
  struct Slot {
    std::uint32_t node = 0, lane = 0;
  };

  void walk(Ray& ray, RayHit& hit, Visit visit, const void* items) const;
  std::uint32_t add_node(Slot parent);
  void fill_node(std::uint32_t node, std::span<Entry> entries, std::size_t leaf_size, const NameLeaf& name_leaf);
  void set_leaf(Slot slot, std::size_t leaf);
  void set_bounds(Slot slot, const Bounds& bounds);

  std::vector<Node> nodes_;
  std::size_t roots_ = 0;
  std::vector<Entry> entries_;
  std::vector<Slot> node_slots_, leaf_slots_;
};

/// Rays against solid boxes. Only the face that a ray enters by counts, as in a physics engine. That tells a thick wall
/// from two sheets.
struct SolidTree {
  struct alignas(64) Packet {
    BoxTree::Faces faces;
    std::array<Material, BoxTree::width> materials;
  };

  static SolidTree of(std::span<const MeshBox> boxes);
  /// If a box is met within `ray.length`, shortens the ray to there and writes the hit.
  void cast(Ray& ray, RayHit& hit) const;

  BoxTree tree{};  ///< It has no nodes if the packets are so few that all are tried.
  std::vector<Packet> packets{};
};

/// Rays against triangles. No ray slips between two that share an edge.
struct TriangleTree {
  /// A leaf's triangles side by side. Free lanes are not numbers, which no ray meets.
  struct alignas(32) Packet {
    static constexpr std::size_t width = 8;
    std::array<std::array<std::array<float, width>, 3>, 3> corners;  ///< By corner, then axis, then lane.
    std::array<Material, width> materials;
  };

  static TriangleTree of(std::span<const MeshTriangle> triangles);
  /// If a triangle is met within `ray.length`, shortens the ray to there and writes the hit. It must have nodes.
  void cast(Ray& ray, RayHit& hit) const;

  std::span<const BoxTree::Node> nodes{};
  std::span<const Packet> packets{};
  std::shared_ptr<const void> owner{};  ///< Of the memory that both are in.
};

}  // namespace knell
