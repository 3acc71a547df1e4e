#pragma once

#include "acoustics/explorer.hpp"
#include "acoustics/surfaces.hpp"
#include "acoustics/way.hpp"

namespace knell::acoustics {

/// What a sound remembers from one routing to the next.
struct RouteMemory {
  NodeId node = AirGraph::no_node;  ///< The last one that it saw. Only a hint: nodes are renumbered.
  std::uint8_t tries = 0;
  Vec3 lift{};  ///< Out of a surface that it is just inside.
};

/// Reads loose ways off the air graph.
class Router {
 public:
  Router(RayCaster& rays, Explorer& explorer, const Surfaces& surfaces)
      : rays_(rays), explorer_(explorer), graph_(explorer.graph()), surfaces_(surfaces) {}

  /// A way to `source`, with every leg recast, if the graph has one that is under `longest` and passes through other
  /// openings than `current` does.
  Way route(Vec3 listener, Vec3 source, RouteMemory& memory, const Way& current, float longest, double now);

 private:
  bool is_unchanged(Vec3 listener, Vec3 source, RouteMemory& memory, const Way& current);
  bool reaches(NodeId node, Vec3 source, RouteMemory& memory);
  NodeId last_node(Vec3 source, RouteMemory& memory, float longest);
  void stay_in_touch(Vec3 source, RouteMemory& memory);
  bool follows(NodeId last, Vec3 listener, Vec3 source, const Way& current) const;
  Way recast(NodeId last, Vec3 listener, Vec3 source, double now);

  RayCaster& rays_;
  Explorer& explorer_;
  AirGraph& graph_;
  const Surfaces& surfaces_;
};

}  // namespace knell::acoustics
