#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "knell/mesh.hpp"

namespace knell {

/// Finds which of many boxes a ray may meet, nearest first. Embree's tree over a user's own shapes would do, but it
/// allocates whenever one moves, and takes longer.
class BoxTree {
 public:
  /// Testing so many side by side takes less time than choosing among them, so the tree is very wide and shallow.
  static constexpr std::size_t width = 128;

  /// Tests one item, and shortens the ray if it hits.
  using Visit = void (*)(const void* items, std::size_t item, Ray& ray, RayHit& hit);

  /// Boxes side by side, for a ray to be tested against all at once.
  struct alignas(64) Node {
    /// By axis, then low and high, then by lane. A free lane is inside out.
    std::array<std::array<std::array<float, width>, 2>, 3> faces;
    std::array<std::int32_t, width> child;  ///< A node's index, or an item's with its bits inverted.
    std::size_t lanes_used;
  };

  /// After this, nothing allocates for up to so many items.
  void reserve(std::size_t items);
  /// Builds the tree over `count` items, whose boxes `bounds_of(index)` gives.
  template <class BoundsOf>
  void build(std::size_t count, BoundsOf bounds_of) {
    reserve(count);
    entries_.clear();
    for (std::size_t item = 0; item < count; ++item) {
      entries_.push_back({bounds_of(item), static_cast<std::uint32_t>(item)});
    }
    build_from_entries();
  }
  /// Keeps the tree's shape, so rays grow slower as items stray from their neighbours.
  void move(std::size_t item, const MeshBox& bounds);

  void cast(Ray& ray, RayHit& hit, Visit visit, const void* items) const {
    if (!nodes_.empty()) return walk(nodes_.data(), ray, hit, visit, items);
    for (std::size_t item = 0; item < entries_.size(); ++item) visit(items, item, ray, hit);
  }

 private:
  static constexpr std::size_t most_items_without_nodes = 2;

  struct Entry {
    MeshBox bounds;
    std::uint32_t item = 0;
  };
  struct Slot {
    std::uint32_t node = 0, lane = 0;
  };

  static void walk(const Node* nodes, Ray& ray, RayHit& hit, Visit visit, const void* items);
  void build_from_entries();
  std::uint32_t add_node(std::span<Entry> entries, Slot parent);
  void deal_out(std::span<Entry> entries, Slot first, std::uint32_t lanes);
  void set_bounds(Slot slot, const MeshBox& bounds);
  MeshBox bounds_of_node(std::uint32_t node) const;

  std::vector<Node> nodes_;
  std::vector<Entry> entries_;
  std::vector<Slot> node_slots_, item_slots_;
};

}  // namespace knell
