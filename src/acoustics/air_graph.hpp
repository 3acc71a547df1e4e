#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "acoustics/fixed_list.hpp"
#include "acoustics/vectors.hpp"

namespace knell::acoustics {

using NodeId = std::uint16_t;

/// Points in the air, links between those that see each other, and each one's distance from the listener along them.
/// It casts no rays itself.
class AirGraph {
 public:
  static constexpr std::size_t capacity = 1024;
  static constexpr NodeId no_node = capacity;

  struct Link {
    NodeId to = no_node;
    float length = 0;
  };
  struct Node {
    FixedList<Link, 23> links{};
    float openness = 0;      ///< The mean length of rays cast from it.
    std::uint32_t rays = 0;  ///< How many that is.
    double last_used = 0;
    bool is_corner = false;  ///< It was a tight bend of some way.
  };
  struct Near {
    float distance_squared = 0;
    NodeId node = no_node;
  };

  AirGraph();
  void clear();

  std::size_t size() const { return size_; }
  bool full() const { return size_ == capacity; }
  Vec3 position(NodeId node) const { return {x_[node], y_[node], z_[node]}; }
  Node& operator[](NodeId node) { return nodes_[node]; }

  /// There must be room.
  NodeId add(Vec3 position, float openness, double now);
  void link(NodeId a, NodeId b);
  void unlink(NodeId a, NodeId b);
  bool linked(NodeId a, NodeId b) const;
  /// Removes those that are furthest from the listener and longest unused, which renumbers the rest.
  void thin_out(Vec3 listener, double now);

  /// Starts the search afresh. Distances count from the nodes that are then passed to `see_from_listener()`.
  void forget_listener();
  void see_from_listener(NodeId node, float distance);
  /// Brings `cost()` and `parent()` up to date with every change so far.
  void search();
  /// Metres from the listener, or `endless`.
  float cost(NodeId node) const { return costs_[node]; }
  /// The next node towards the listener, or `no_node` for one that the listener sees.
  NodeId parent(NodeId node) const { return parents_[node]; }

  /// In no order. Valid until the next call of this or `nearest()`.
  std::span<Near> within(Vec3 point, float radius);
  /// Nearest first.
  std::span<Near> nearest(Vec3 point, std::size_t count);

 private:
  void offer(NodeId node, float cost, NodeId parent);
  void reroute(NodeId first);
  void remove(NodeId node);
  void make_room_for_link(NodeId node);

  std::size_t size_ = 0;
  std::array<float, capacity> x_{}, y_{}, z_{}, costs_{}, from_listener_{};
  std::array<NodeId, capacity> parents_{};
  std::array<Near, capacity> near_{};
  std::vector<Node> nodes_;
  std::vector<std::uint64_t> frontier_;  ///< A heap of costs' bits above node ids.
  bool stale_ = false;                   ///< Only a whole search can mend the costs.
};

}  // namespace knell::acoustics
