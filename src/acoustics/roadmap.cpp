// Pathing: a roadmap of the air, grown from the rays that cells exchange; Dijkstra outward from each listener; then
// string pulling.

#include "acoustics/roadmap.hpp"

#include <algorithm>
#include <utility>

namespace knell::acoustics {
namespace {

constexpr std::size_t nodes_tried_by_a_sound = 12;
constexpr float same_corner = 0.25F;  // Metres, seen from above.

void charge_for_search(const RouteTree& routes, RayCaster& rays) {
  rays.charge(std::min(static_cast<int>(routes.size() / 4), rays.left() / 4));
}

}  // namespace

void Roadmap::link_if_seen(NodeId a, NodeId b) {
  if (a == b || !graph_.has(a) || !graph_.has(b) || graph_.linked(a, b)) return;
  if (rays_.sees_both_ways(graph_.position(a), graph_.position(b))) link_through(a, b);
}

/// A link may pass through a door without touching it, and the door's edges are wanted all the same.
void Roadmap::link_through(NodeId a, NodeId b) {
  graph_.link(a, b);
  const Vec3 from = graph_.position(a), to = graph_.position(b), side = sideways(to - from) * 0.5F;
  if (is_corner(a) || is_corner(b) || distance_squared(from, centre_) > squared(30)) return;
  edges_.look_beside(from, to, side, rays_);
  edges_.look_beside(from, to, -side, rays_);
}

void Roadmap::link_to_neighbours(NodeId node, std::size_t count) {
  for (const AirGraph::Near& near : graph_.nearest(graph_.position(node), count + 1)) link_if_seen(node, near.node);
}

NodeId Roadmap::add_corner(Vec3 point) {
  std::optional<NodeId> node = graph_.add_corner(point);
  if (!node) {
    const auto corners = graph_.within(centre_, endless, AirGraph::Kinds::corners);
    const AirGraph::Near furthest = std::ranges::max(corners, {}, &AirGraph::Near::distance_squared);
    if (furthest.distance_squared < 2 * distance_squared(point, centre_)) return no_node;
    graph_.remove(furthest.node);
    node = graph_.add_corner(point);
  }
  const NodeId corner = node.value_or(no_node);
  link_to_neighbours(corner, 8);
  // Tight ways run from corner to corner. One link will do for all the corners of a jamb.
  FixedList<Vec3, 16> tried;
  for (const AirGraph::Near& near : graph_.nearest(point, 64)) {
    const Vec3 other = graph_.position(near.node);
    const auto is_beside = [&](Vec3 known) {
      return distance_squared(flattened(known), flattened(other)) < squared(0.5F);
    };
    if (!is_corner(near.node) || std::ranges::any_of(tried, is_beside)) continue;
    if (!tried.push_back(other)) break;
    link_if_seen(corner, near.node);
  }
  return corner;
}

void Roadmap::learn(const Way& way, NodeId from, NodeId to) {
  // The graph serves every sound, so its links must not pass through any one's body.
  const SkippedBody skipped{rays_, 0};
  NodeId previous = from;
  for (std::size_t i = 1; i + 1 < way.points.size() && !rays_.refused(); ++i) {
    // Bends at different heights on one jamb are as good as one, unless that would break the chain.
    const Vec3 bend = way.points[i].at;
    const auto near = graph_.within(bend, 0.9F, AirGraph::Kinds::corners);
    const auto known = std::ranges::find_if(near, [&](const AirGraph::Near& other) {
      const Vec3 place = graph_.position(other.node);
      if (length(flattened(place - bend)) > same_corner) return false;
      if (from == no_node || other.distance_squared < squared(0.02F)) return true;
      return graph_.has(previous) && rays_.sees(graph_.position(previous), place) &&
             rays_.sees(place, way.points[i + 1].at);
    });
    const NodeId node = known != near.end() ? known->node : add_corner(bend);
    link_if_seen(std::exchange(previous, node), node);
  }
  link_if_seen(previous, to);
}

void Roadmap::begin(const Passage& passage) {
  if (!graph_.has(passage.from) || !graph_.has(passage.to) || graph_.linked(passage.from, passage.to)) return;
  const Vec3 from = graph_.position(passage.from), to = graph_.position(passage.to);
  const float straight = distance(from, to);
  Way loose;
  loose.make_straight(from, to);
  loose.points.insert(1, {passage.via[1], true});
  if (passage.via[0] != from) loose.points.insert(1, {passage.via[0], true});
  const float known =
      routes_.length_between(graph_, passage.from, passage.to, std::min(loose.length(), 2 * straight + 2));
  rays_.charge(static_cast<int>(routes_.size() / 3));
  if (known < 1.08F * straight + 0.2F) return;
  if (rays_.sees_both_ways(from, to)) return link_through(passage.from, passage.to);
  if (known < (straight < passage.reach ? 1.2F : 1.6F) * straight + 0.5F) return;
  trial_ = loose;
  tried_ = passage;
  length_to_beat_ = known - 0.3F;
}

void Roadmap::step() {
  if (!trial_) {
    begin(waiting_.back());
    if (rays_.refused() && !trial_) return;
    waiting_.erase(waiting_.size() - 1);
    if (!trial_) return;
  }
  const bool is_sound = pull_way(trial_, rays_, random_);
  if (rays_.refused()) return;
  if (is_sound && trial_.length() < length_to_beat_ && !is_pinched(trial_, rays_)) {
    learn(trial_, tried_.from, tried_.to);
    edges_.measure_bends(trial_, rays_);
  }
  if (!rays_.refused()) trial_.points.clear();
}

void Roadmap::recheck(const Box& box) {
  const Vec3 middle = lerp(box.min, box.max, 0.5F);
  for (const AirGraph::Near& near : graph_.within(middle, distance(box.min, middle) + 40, AirGraph::Kinds::both)) {
    const Vec3 from = graph_.position(near.node);
    for (std::size_t i = graph_.links(near.node).size(); i-- > 0;) {
      const NodeId other = graph_.links(near.node)[i].to;
      if (other < near.node || !box.is_crossed_by(from, graph_.position(other))) continue;
      if (rays_.sees_both_ways(from, graph_.position(other))) continue;
      if (rays_.refused()) return;
      graph_.unlink(near.node, other);
    }
    if (is_corner(near.node) && box.contains(from) && graph_.links(near.node).empty()) graph_.remove(near.node);
  }
}

void Router::move_to(Vec3 origin, AirGraph& graph, RayCaster& rays, bool afresh) {
  const auto seen_before = seen_;
  const Vec3 origin_before = std::exchange(origin_, origin);
  FixedList<NodeId, 96> tried;
  const auto look_at = [&](NodeId node) {
    if (std::ranges::find(tried, node) != tried.end() || !tried.push_back(node)) return;
    if (rays.sees(origin, graph.position(node))) seen_.push_back({node, distance(origin, graph.position(node))});
  };
  search(graph, rays);
  seen_.clear();
  for (const AirGraph::Near& near : graph.nearest(origin, 10)) look_at(near.node);
  for (const AirGraph::Near& near : graph.within(origin, 0, AirGraph::Kinds::cells, 1.2F)) look_at(near.node);
  is_stale_ = true;
  if (afresh) search(graph, rays);
  const std::size_t searched = seen_.size();
  // Ways start at corners: those in sight until now, and those that the listener may be coming round to.
  const float stretch = afresh ? 1.3F : 1.03F;
  const auto corners = graph.within(origin, 30, AirGraph::Kinds::corners);
  const auto unlikely = std::ranges::remove_if(corners, [&](const AirGraph::Near& near) {
    return squared(std::max(cost(near.node) - 0.8F, 0.0F) / stretch) > near.distance_squared;
  });
  const auto likely = corners.first(corners.size() - unlikely.size());
  const auto most = std::min(std::size_t{48}, static_cast<std::size_t>(rays.left() / 3));
  for (const AirGraph::Near& near : AirGraph::nearest_of(likely, most)) look_at(near.node);
  if (rays.refused()) {
    seen_ = seen_before;
    origin_ = origin_before;
    is_stale_ = true;
  }
  if (is_stale_) return search(graph, rays);
  routes_.add_starts(graph, std::span{seen_}.subspan(searched));
  charge_for_search(routes_, rays);
}

void Router::search(const AirGraph& graph, RayCaster& rays) {
  if (!std::exchange(is_stale_, false) && revision_ == graph.revision()) return;
  revision_ = graph.revision();
  ++searches_;
  routes_.search(graph, seen_);
  charge_for_search(routes_, rays);
}

NodeId Router::last_node(Vec3 point, NodeId hint, float longest, AirGraph& graph, RayCaster& rays) const {
  FixedList<std::uint64_t, 4 * nodes_tried_by_a_sound> offers;
  const auto offer = [&](NodeId node) {
    if (node != no_node) offers.push_back(route_key(cost(node) + distance(graph.position(node), point), node));
  };
  offer(hint);
  for (const AirGraph::Near& near : graph.within(point, 0, AirGraph::Kinds::cells, 1)) offer(near.node);
  for (const AirGraph::Near& near : graph.nearest(point, nodes_tried_by_a_sound)) {
    offer(near.node);
    offer(routes_.parent(near.node));
  }
  // The first or the second mostly sees it, so they are not sorted.
  while (!offers.empty()) {
    const std::uint64_t best = std::ranges::min(offers);
    if (best >= route_key(longest, 0)) break;
    const auto node = static_cast<NodeId>(best);
    if (graph.has(node) && rays.sees(graph.position(node), point, short_of_the_sound)) return node;
    offers.erase_if([&](std::uint64_t key) { return key == best; });
  }
  return no_node;
}

Way Router::sketch(NodeId last, Vec3 point, const AirGraph& graph) const {
  Way way;
  way.make_straight(origin_, point);
  for (NodeId node = last; node != no_node && way.points.insert(1, {graph.position(node), true});)
    node = routes_.parent(node);
  return way;
}

Way Router::route(Vec3 listener, Vec3 source, RouteMemory& memory, const Way& current, float longest, AirGraph& graph,
                  RayCaster& rays) {
  // The node that a sound saw last time mostly tells whether it is worth looking at the others.
  const bool trusts_memory =
      memory.tries++ % 3 != 0 && current && graph.has(memory.node) && cost(memory.node) < endless;
  if (trusts_memory && follows(memory.node, source, current, graph)) return {};
  // Each failed try cuts the link that had gone stale, so the next finds another route.
  for (int tries = 0; tries < 4 && !rays.refused(); ++tries) {
    if (tries > 0 || !current) search(graph, rays);
    const NodeId last = last_node(source, memory.node, longest, graph, rays);
    if (last == no_node) break;
    memory.node = last;
    if (current && follows(last, source, current, graph)) break;
    if (Way way = recast(last, listener, source, graph, rays)) return way;
  }
  return {};
}

Way Router::rival_route(Vec3 listener, Vec3 source, const Way& current, AirGraph& graph, RayCaster& rays) {
  constexpr float opening = 1.3F;  // Metres from a bend to the far corner of a door.
  const Vec3 bend = current.points[1].at;
  const float longest = 1.25F * current.length();
  search(graph, rays);
  auto starts = seen_;
  starts.erase_if([&](const AirGraph::Link& link) {
    return !graph.has(link.to) ||
           distance_to_segment_squared(bend, origin_, graph.position(link.to)) < squared(opening);
  });
  std::swap(routes_, rival_routes_);
  routes_.search_avoiding(graph, starts, bend, opening, source, longest);
  rays.charge(std::min(static_cast<int>(routes_.size() / 3), rays.left() / 4));
  const NodeId last = last_node(source, no_node, longest, graph, rays);
  const Way way = last != no_node ? recast(last, listener, source, graph, rays) : Way{};
  std::swap(routes_, rival_routes_);
  return way;
}

bool Router::follows(NodeId last, Vec3 source, const Way& current, const AirGraph& graph) const {
  if (!current.bends() || cost(last) + distance(graph.position(last), source) < 0.97F * current.length()) return false;
  const auto passes = [&](const Way::Point& bend) {
    Vec3 from = source;
    for (NodeId node = last; node != no_node; node = routes_.parent(node)) {
      const Vec3 to = graph.position(node);
      if (distance_to_segment_squared(bend.at, from, to) < 1) return true;
      from = to;
    }
    return distance_to_segment_squared(bend.at, from, origin_) < 1;
  };
  return std::all_of(current.points.begin() + 1, current.points.end() - 1, passes);
}

Way Router::recast(NodeId last, Vec3 listener, Vec3 source, AirGraph& graph, RayCaster& rays) {
  // Walks from the sound to the listener, keeping only the nodes where sight of the previous point is lost.
  Way way;
  way.drift = endless;
  way.points.push_back({source});
  for (NodeId node = last; node != no_node; node = routes_.parent(node)) {
    const NodeId parent = routes_.parent(node);
    is_stale_ = is_stale_ || !graph.has(node) || (parent != no_node && !graph.has(parent));
    if (is_stale_) return {};
    const Vec3 here = graph.position(node), nearer = parent == no_node ? listener : graph.position(parent);
    if (rays.sees(nearer, way.points[0].at, way.margin_at(0))) continue;
    if (rays.sees(nearer, here)) {
      if (way.points.insert(0, {here, true})) continue;
    } else if (rays.refused()) {
      return {};
    } else if (parent == no_node) {
      seen_.erase_if([node](const AirGraph::Link& link) { return link.to == node; });
      is_stale_ = true;
    } else {
      graph.unlink(node, parent);
    }
    return {};
  }
  return way.points.insert(0, {listener}) ? way : Way{};
}

}  // namespace knell::acoustics
