#pragma once

#include <span>

#include "acoustics/air_graph.hpp"
#include "acoustics/edges.hpp"
#include "acoustics/way.hpp"

namespace knell::acoustics {

/// Keeps the air graph's links short and true. Each ray that passes between two cells shows a way from one to the
/// other. Where the graph has none as good, that way is pulled tight and its corners are added, which finds the doors.
class Roadmap {
 public:
  /// A ray went from `via[0]`, which `from` sees, to `via[1]`, which `to` sees.
  struct Passage {
    NodeId from = no_node, to = no_node;
    std::array<Vec3, 2> via{};
    float reach = 0;  ///< Metres within which the two are neighbours.
  };

  Roadmap(AirGraph& graph, Edges& edges, RayCaster& rays, Random& random)
      : graph_(graph), edges_(edges), rays_(rays), random_(random) {}

  /// False if too many are waiting.
  bool propose(const Passage& passage) { return waiting_.push_back(passage); }
  bool has_work() const { return trial_ || !waiting_.empty(); }
  /// Works on one passage, as far as the rays go.
  void step();

  /// Links a new node to those of its nearest that it sees.
  void link_to_neighbours(NodeId node, std::size_t count);
  /// Adds a tight way's bends, so that other sounds' routes are short from the start.
  void learn(const Way& way, NodeId from = no_node, NodeId to = no_node);
  /// Recasts the links that cross the box, as far as the rays go, and drops the corners that are left with none.
  void recheck(const Box& box);
  /// Corners are dropped furthest from here first, when there are too many.
  void set_centre(Vec3 centre) { centre_ = centre; }

 private:
  void begin(const Passage& passage);
  NodeId add_corner(Vec3 point);
  void link_if_seen(NodeId a, NodeId b);
  void link_through(NodeId a, NodeId b);

  AirGraph& graph_;
  Edges& edges_;
  RayCaster& rays_;
  Random& random_;
  RouteTree routes_;
  FixedList<Passage, 512> waiting_;
  Way trial_;
  Passage tried_{};
  float length_to_beat_ = 0;
  Vec3 centre_{};
};

/// What a sound remembers from one routing to the next.
struct RouteMemory {
  NodeId node = no_node;  ///< The last one that it saw. Only a hint.
  std::uint8_t tries = 0;
};

/// The shortest routes from one listener, or one noise, to everywhere.
class Router {
 public:
  /// Finds which nodes `origin` sees. `afresh` says that the last search was from somewhere else altogether.
  void move_to(Vec3 origin, AirGraph& graph, RayCaster& rays, bool afresh);
  /// Brings the routes up to date with the graph's links.
  void search(const AirGraph& graph, RayCaster& rays);
  /// Changes whenever the routes may have.
  std::uint32_t searches() const { return searches_; }
  Vec3 origin() const { return origin_; }
  float cost(NodeId node) const { return routes_.cost(node); }

  /// The node that ends the shortest route to `point`, if that is under `longest`.
  NodeId last_node(Vec3 point, NodeId hint, float longest, AirGraph& graph, RayCaster& rays) const;
  /// That route as it stands in the graph, with no rays.
  Way sketch(NodeId last, Vec3 point, const AirGraph& graph) const;
  /// A loose way from `listener` to `source`, with every leg recast, if the graph has one that is under `longest` and
  /// passes through other openings than `current` does.
  Way route(Vec3 listener, Vec3 source, RouteMemory& memory, const Way& current, float longest, AirGraph& graph,
            RayCaster& rays);
  /// The same, by another opening than the first that `current` bends at. Only routes that have been tried have their
  /// corners in the graph, so a shorter one can look longer there for ever.
  Way rival_route(Vec3 listener, Vec3 source, const Way& current, AirGraph& graph, RayCaster& rays);

 private:
  bool follows(NodeId last, Vec3 source, const Way& current, const AirGraph& graph) const;
  Way recast(NodeId last, Vec3 listener, Vec3 source, AirGraph& graph, RayCaster& rays);

  RouteTree routes_, rival_routes_;
  FixedList<AirGraph::Link, 96> seen_;
  Vec3 origin_{};
  std::uint32_t revision_ = 0, searches_ = 0;
  bool is_stale_ = true;
};

}  // namespace knell::acoustics
