#include "acoustics/router.hpp"

#include <algorithm>
#include <cmath>

#include "acoustics/walls.hpp"

namespace knell::acoustics {
namespace {

constexpr std::size_t nodes_tried_by_a_sound = 12;

}  // namespace

Way Router::route(Vec3 listener, Vec3 source, RouteMemory& memory, const Way& current, float longest, double now) {
  // Each failed try cuts the links that had gone stale, so the next finds another route.
  for (int tries = 0; tries < 4 && !rays_.refused(); ++tries) {
    graph_.search();
    if (tries == 0 && memory.tries++ % 3 != 0 && is_unchanged(listener, source, memory, current)) return {};
    const NodeId last = last_node(source, memory, longest);
    if (last == AirGraph::no_node) break;
    if (current && follows(last, listener, source, current)) return {};
    if (Way way = recast(last, listener, source + memory.lift, now)) return way;
  }
  if (!current && !rays_.refused()) stay_in_touch(source, memory);
  return {};
}

/// The node that a sound saw last time mostly tells whether it is worth looking at the others.
bool Router::is_unchanged(Vec3 listener, Vec3 source, RouteMemory& memory, const Way& current) {
  if (memory.node >= graph_.size()) return false;
  if (graph_.cost(memory.node) == endless) return !current && reaches(memory.node, source, memory);
  return current && follows(memory.node, listener, source, current);
}

bool Router::reaches(NodeId node, Vec3 source, RouteMemory& memory) {
  const Vec3 from = graph_.position(node), to = source + memory.lift;
  const RayHit hit = rays_.between(from, to, short_of_the_sound);
  if (!hit) return rays_.sees_back_if_needed(from, to, short_of_the_sound);
  if (distance(from, source) - hit.distance > 2 * deepest_embedding) return false;
  const WallScan scan = scan_walls(rays_, surfaces_, from, source, 1);
  if (scan.obstacles > 0 || rays_.refused()) return false;
  memory.lift = scan.lift;
  return rays_.sees(from, source + scan.lift, short_of_the_sound);
}

NodeId Router::last_node(Vec3 source, RouteMemory& memory, float longest) {
  FixedList<AirGraph::Link, 2 * nodes_tried_by_a_sound + 1> offers;
  const auto offer = [&](NodeId node) {
    if (node >= graph_.size() || std::ranges::find(offers, node, &AirGraph::Link::to) != offers.end()) return;
    const float total = graph_.cost(node) + distance(graph_.position(node), source);
    if (total < longest) offers.push_back({node, total});
  };
  offer(memory.node);
  for (const AirGraph::Near& near : graph_.nearest(source, nodes_tried_by_a_sound)) {
    offer(near.node);
    offer(graph_.parent(near.node));
  }
  offers.sort_by([](const AirGraph::Link& link) { return link.length; });
  for (const AirGraph::Link& link : offers) {
    if (reaches(link.to, source, memory)) return memory.node = link.to;
  }
  return AirGraph::no_node;
}

void Router::stay_in_touch(Vec3 source, RouteMemory& memory) {
  for (const AirGraph::Near& near : graph_.nearest(source, nodes_tried_by_a_sound)) {
    memory.node = near.node;
    // One that is buried in a solid sees nothing, not even the node that it planted before.
    if (near.distance_squared < squared(0.3F) && graph_[near.node].links.empty()) return;
    if (reaches(near.node, source, memory)) return;
  }
  if (rays_.refused()) return;
  // A node must be clear of the floor that the sound may be lying on.
  const Vec3 place = source + memory.lift;
  const float headroom = std::min(rays_.cast(place + upward * 0.01F, upward, 0.5F).distance, 0.5F);
  memory.node = explorer_.plant(place + upward * (headroom / 2));
}

bool Router::follows(NodeId last, Vec3 listener, Vec3 source, const Way& current) const {
  if (graph_.cost(last) + distance(graph_.position(last), source) < 0.98F * current.length()) return false;
  const auto passes = [&](const Way::Point& bend) {
    Vec3 from = source;
    for (NodeId node = last; node != AirGraph::no_node; node = graph_.parent(node)) {
      const Vec3 to = graph_.position(node);
      if (distance_to_segment_squared(bend.at, from, to) < 1) return true;
      from = to;
    }
    return distance_to_segment_squared(bend.at, from, listener) < 1;
  };
  return std::all_of(current.points.begin() + 1, current.points.end() - 1, passes);
}

Way Router::recast(NodeId last, Vec3 listener, Vec3 source, double now) {
  // Walks from the sound to the listener, keeping only the nodes where sight of the previous point is lost.
  Way way;
  way.drift = endless;
  way.points.push_back({source});
  for (NodeId node = last; node != AirGraph::no_node; node = graph_.parent(node)) {
    graph_[node].last_used = now;
    const NodeId parent = graph_.parent(node);
    const Vec3 here = graph_.position(node);
    const Vec3 nearer = parent == AirGraph::no_node ? listener : graph_.position(parent);
    if (rays_.sees(nearer, way.points[0].at, way.margin_at(0))) continue;
    const RayHit block = rays_.between(nearer, here);
    if (!block && rays_.sees_back_if_needed(nearer, here)) {
      if (way.points.insert(0, {here, true})) continue;
    } else if (rays_.refused()) {
      return {};
    } else if (parent == AirGraph::no_node) {
      graph_.see_from_listener(node, endless);
    } else {
      graph_.unlink(node, parent);
      if (block) explorer_.recheck_links_near(nearer + normalized(here - nearer) * block.distance);
    }
    return {};
  }
  return way.points.insert(0, {listener}) ? way : Way{};
}

}  // namespace knell::acoustics
