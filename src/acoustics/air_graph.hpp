#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "acoustics/fixed_list.hpp"
#include "acoustics/vectors.hpp"

namespace knell::acoustics {

using NodeId = std::uint16_t;

/// Nodes below `max_cells` are the centres of cells, and the rest are corners that ways bend round.
inline constexpr std::size_t max_cells = 768, max_nodes = 2048;
inline constexpr NodeId no_node = max_nodes;

constexpr bool is_corner(NodeId node) { return node >= max_cells; }

/// The one set of points in the air, and links between those that see each other. It casts no rays itself.
class AirGraph {
 public:
  struct Link {
    NodeId to = no_node;
    float length = 0;
  };
  struct Near {
    float distance_squared = 0;
    NodeId node = no_node;
  };
  enum class Kinds : std::uint8_t { cells, corners, both };

  AirGraph() : links_(max_nodes) {}

  /// None if that kind is full. A cell owns surfaces out to `radius`.
  std::optional<NodeId> add_cell(Vec3 position, float radius) { return add(cells_, position, radius); }
  std::optional<NodeId> add_corner(Vec3 position) { return add(corners_, position, 0); }
  void remove(NodeId node);
  bool has(NodeId node) const { return node < max_nodes && x_[node] != absent; }
  Vec3 position(NodeId node) const { return {x_[node], y_[node], z_[node]}; }
  float radius_squared(NodeId node) const { return radii_squared_[node]; }
  /// One past the highest cell that there has been.
  NodeId cells_end() const { return cells_.end; }
  NodeId corners_end() const { return corners_.end; }

  std::span<const Link> links(NodeId node) const { return links_[node]; }
  bool linked(NodeId a, NodeId b) const;
  void link(NodeId a, NodeId b);
  void unlink(NodeId a, NodeId b);
  /// Changes whenever a link does.
  std::uint32_t revision() const { return revision_; }

  /// Those within `radius`, or within `own_radii` times their own, in no order. Valid until the next such call.
  std::span<Near> within(Vec3 point, float radius, Kinds kinds, float own_radii = 0);
  /// Nearest first.
  std::span<Near> nearest(Vec3 point, std::size_t count);
  /// The same, of some that `within()` has listed. It overwrites them.
  static std::span<Near> nearest_of(std::span<Near> listed, std::size_t count);

 private:
  static constexpr float absent = 1e18F;

  struct Range {
    NodeId first, end, limit;
  };

  static std::array<float, max_nodes> nowhere();
  std::optional<NodeId> add(Range& range, Vec3 position, float radius);

  Range cells_{0, 0, max_cells}, corners_{max_cells, max_cells, max_nodes};
  std::array<float, max_nodes> x_ = nowhere(), y_{}, z_{}, radii_squared_{};
  std::vector<FixedList<Link, 23>> links_;
  std::array<Near, max_nodes> near_{};
  std::uint32_t revision_ = 0;
};

/// A length's bits above a node. Such keys sort as the lengths do, and compare with no branch.
inline std::uint64_t route_key(float metres, NodeId node) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(metres)} << 32U | node;
}

/// Shortest routes over the graph from one place, by Dijkstra's method.
class RouteTree {
 public:
  RouteTree();

  /// `starts` are the nodes that the place sees.
  void search(const AirGraph& graph, std::span<const AirGraph::Link> starts);
  /// Carries the last `search()` on from more of them, in a graph that has not changed.
  void add_starts(const AirGraph& graph, std::span<const AirGraph::Link> starts);
  /// Only routes that keep `radius` from `place`, and might reach `goal` within `longest`.
  void search_avoiding(const AirGraph& graph, std::span<const AirGraph::Link> starts, Vec3 place, float radius,
                       Vec3 goal, float longest);
  /// The length of the shortest route between two nodes, by A*, or `endless` if that is over `longest`.
  float length_between(const AirGraph& graph, NodeId from, NodeId to, float longest);

  /// Metres from the place, or `endless`.
  float cost(NodeId node) const { return costs_[node]; }
  /// The next node towards the place, or `no_node` for one that it sees.
  NodeId parent(NodeId node) const { return parents_[node]; }
  /// How many nodes the last search reached.
  std::size_t size() const { return reached_.size(); }

 private:
  void clear();
  template <class Rest, class IsOpen>
  void run(const AirGraph& graph, std::span<const AirGraph::Link> starts, NodeId goal, float longest, Rest rest,
           IsOpen is_open);

  std::array<float, max_nodes + 1> costs_{};
  std::array<NodeId, max_nodes + 1> parents_{};
  FixedList<NodeId, max_nodes> reached_;
  std::vector<std::uint64_t> frontier_;  ///< A heap of `route_key()`s.
};

}  // namespace knell::acoustics
