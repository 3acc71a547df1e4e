#include "acoustics/air_graph.hpp"

#include <algorithm>
#include <bitset>
#include <functional>

namespace knell::acoustics {

std::array<float, max_nodes> AirGraph::nowhere() {
  std::array<float, max_nodes> places{};
  places.fill(absent);
  return places;
}

std::optional<NodeId> AirGraph::add(Range& range, Vec3 position, float radius) {
  const auto node =
      static_cast<NodeId>(std::find(x_.begin() + range.first, x_.begin() + range.limit, absent) - x_.begin());
  if (node == range.limit) return std::nullopt;
  range.end = std::max(range.end, static_cast<NodeId>(node + 1));
  x_[node] = position.x;
  y_[node] = position.y;
  z_[node] = position.z;
  radii_squared_[node] = squared(radius);
  return node;
}

void AirGraph::remove(NodeId node) {
  while (!links_[node].empty()) unlink(node, links_[node].back().to);
  x_[node] = absent;
  ++revision_;
}

bool AirGraph::linked(NodeId a, NodeId b) const {
  return std::ranges::find(links_[a], b, &Link::to) != links_[a].end();
}

void AirGraph::link(NodeId a, NodeId b) {
  if (a == b || linked(a, b)) return;
  for (const NodeId node : {a, b}) {
    if (!links_[node].full()) continue;
    // A neighbour that can also be reached through many others misses its link least.
    const auto spare = [&](const Link& link) {
      return std::ranges::count_if(links_[link.to], [&](const Link& next) { return linked(node, next.to); });
    };
    unlink(node, std::ranges::max_element(links_[node], {}, spare)->to);
  }
  const float length = distance(position(a), position(b));
  links_[a].push_back({b, length});
  links_[b].push_back({a, length});
  ++revision_;
}

void AirGraph::unlink(NodeId a, NodeId b) {
  links_[a].erase_if([b](const Link& link) { return link.to == b; });
  links_[b].erase_if([a](const Link& link) { return link.to == a; });
  ++revision_;
}

std::span<AirGraph::Near> AirGraph::nearest(Vec3 point, std::size_t count) {
  std::span<Near> found;
  for (const float radius : {4.0F, 8.0F, 20.0F, 1e4F}) {
    found = within(point, radius, Kinds::both);
    if (found.size() >= count) break;
  }
  return nearest_of(found, count);
}

RouteTree::RouteTree() {
  costs_.fill(endless);
  parents_.fill(no_node);
  frontier_.reserve(4 * max_nodes);
}

void RouteTree::clear() {
  for (const NodeId node : reached_) {
    costs_[node] = endless;
    parents_[node] = no_node;
  }
  reached_.clear();
}

/// `rest` is a least length from a node to the goal.
template <class Rest, class IsOpen>
void RouteTree::run(const AirGraph& graph, std::span<const AirGraph::Link> starts, NodeId goal, float longest,
                    Rest rest, IsOpen is_open) {
  frontier_.clear();
  const auto offer = [&](NodeId node, float cost, NodeId parent) {
    if (cost >= costs_[node] || frontier_.size() == frontier_.capacity()) return;
    const float least = cost + rest(node);
    if (least > longest) return;
    if (costs_[node] == endless) reached_.push_back(node);
    costs_[node] = cost;
    parents_[node] = parent;
    frontier_.push_back(route_key(least, node));
    std::ranges::push_heap(frontier_, std::greater{});
  };
  for (const AirGraph::Link& start : starts) {
    if (graph.has(start.to)) offer(start.to, start.length, no_node);
  }
  std::bitset<max_nodes> is_done;
  while (!frontier_.empty()) {
    std::ranges::pop_heap(frontier_, std::greater{});
    const auto node = static_cast<NodeId>(frontier_.back());
    frontier_.pop_back();
    if (node == goal) return;
    if (is_done[node]) continue;
    is_done[node] = true;
    for (const AirGraph::Link& link : graph.links(node)) {
      const float cost = costs_[node] + link.length;
      if (cost < costs_[link.to] && is_open(node, link.to)) offer(link.to, cost, node);
    }
  }
}

void RouteTree::search(const AirGraph& graph, std::span<const AirGraph::Link> starts) {
  clear();
  add_starts(graph, starts);
}

void RouteTree::add_starts(const AirGraph& graph, std::span<const AirGraph::Link> starts) {
  run(graph, starts, no_node, endless, [](NodeId) { return 0.0F; }, [](NodeId, NodeId) { return true; });
}

void RouteTree::search_avoiding(const AirGraph& graph, std::span<const AirGraph::Link> starts, Vec3 place, float radius,
                                Vec3 goal, float longest) {
  clear();
  run(
      graph, starts, no_node, longest, [&](NodeId node) { return distance(graph.position(node), goal); },
      [&](NodeId a, NodeId b) {
        return distance_to_segment_squared(place, graph.position(a), graph.position(b)) > squared(radius);
      });
}

float RouteTree::length_between(const AirGraph& graph, NodeId from, NodeId to, float longest) {
  const std::array start{AirGraph::Link{from, 0}};
  const Vec3 goal = graph.position(to);
  clear();
  run(
      graph, start, to, longest, [&](NodeId node) { return distance(graph.position(node), goal); },
      [](NodeId, NodeId) { return true; });
  return costs_[to];
}

}  // namespace knell::acoustics
