#include "acoustics/explorer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace knell::acoustics {
namespace {

constexpr float exploring_ray = 16;   // Metres.
constexpr float shortcut_radius = 6;  // Metres.
constexpr float indoor_openness = 3;  // Metres.

}  // namespace

void Explorer::clear() {
  graph_.clear();
  yield_ = 1;
}

void Explorer::set_scene(Vec3 listener, float range, bool seeks_gap, double now) {
  listener_ = listener;
  range_ = range;
  seeks_gap_ = seeks_gap;
  now_ = now;
  if (graph_.size() + 32 > AirGraph::capacity) graph_.thin_out(listener_, now_);
}

void Explorer::link_listener(bool at_once) {
  if (!at_once && distance(listener_, linked_from_) < 0.2F && now_ - linked_at_ < 0.3) return;
  linked_from_ = listener_;
  linked_at_ = now_;
  graph_.search();
  FixedList<NodeId, 96> nodes;
  const auto most = static_cast<std::size_t>(rays_.left() / 5);
  for (const AirGraph::Near& near : graph_.nearest(listener_, 12)) nodes.push_back(near.node);
  // Ways start at corners: those in sight until now, and those that the listener may be coming round to.
  for (const AirGraph::Near& near : graph_.within(listener_, 30)) {
    if (!graph_[near.node].is_corner || graph_.cost(near.node) == endless) continue;
    if (squared(graph_.cost(near.node) - 0.8F) < near.distance_squared) nodes.push_back(near.node);
  }
  graph_.forget_listener();

  bool sees_any = false;
  for (const NodeId node : std::span{nodes}.first(std::min(most, nodes.size()))) {
    if (!rays_.sees(listener_, graph_.position(node))) continue;
    graph_.see_from_listener(node, distance(listener_, graph_.position(node)));
    sees_any = true;
  }
  if (!sees_any && !rays_.refused() && !graph_.full()) graph_.see_from_listener(plant(listener_), 0);
}

float Explorer::least_gain(float cost) const {
  return (0.3F + 0.02F * cost) * std::max(1.0F, squared(static_cast<float>(graph_.size()) / 300));
}

/// While the graph is in two parts, the gap between them is best looked for from the smaller: a window fills far more
/// of the view from inside a hut than from the fields round it.
NodeId Explorer::pick_from_smaller_part() {
  const auto nodes = graph_.within(listener_, range_);
  const auto is_reached = [this](const AirGraph::Near& near) { return graph_.cost(near.node) < endless; };
  const auto reached = static_cast<std::size_t>(std::ranges::count_if(nodes, is_reached));
  const std::size_t smaller = std::min(reached, nodes.size() - reached);
  if (smaller == 0) return AirGraph::no_node;
  std::uint32_t to_pass = random_.below(static_cast<std::uint32_t>(smaller));
  return std::ranges::find_if(
             nodes,
             [&](const AirGraph::Near& near) { return is_reached(near) == (smaller == reached) && to_pass-- == 0; })
      ->node;
}

NodeId Explorer::pick_little_worn() {
  const auto count = static_cast<std::uint32_t>(graph_.size());
  const auto wear = [&](NodeId node) {
    const bool in_range = distance_squared(graph_.position(node), listener_) < squared(range_);
    return in_range ? graph_[node].rays : ~0U;
  };
  // The least worn of a few is usually at the graph's frontier, which in a corridor is only a node or two.
  auto node = static_cast<NodeId>(random_.below(count));
  for (int rivals = random_.chance(0.3F) ? 16 : 1; rivals > 0; --rivals) {
    const auto rival = static_cast<NodeId>(random_.below(count));
    node = wear(rival) < wear(node) ? rival : node;
  }
  return node;
}

Explorer::Origin Explorer::pick_origin() {
  if (graph_.size() == 0 || random_.chance(0.05F)) return {listener_, AirGraph::no_node, 0, indoor_openness};
  const NodeId apart = seeks_gap_ && random_.chance(0.4F) ? pick_from_smaller_part() : AirGraph::no_node;
  const NodeId node = apart != AirGraph::no_node ? apart : pick_little_worn();
  return {graph_.position(node), node, graph_.cost(node), graph_[node].openness, node == apart};
}

void Explorer::explore() {
  // On a small budget, finding ways at all comes first.
  if (rays_.left() > 64 && random_.chance(0.3F)) straighten();
  graph_.search();
  yield_ = std::lerp(yield_, try_point() ? 1.0F : 0.0F, 0.01F) + 1e-9F;
}

bool Explorer::try_point() {
  const Origin origin = pick_origin();
  Vec3 direction = random_direction(random_);
  // Most ways run level.
  if (random_.chance(0.75F)) direction = normalized({direction.x, direction.y * 0.15F, direction.z});
  const float longest = std::max(exploring_ray, 0.4F * distance(origin.position, listener_));
  const RayHit hit = rays_.cast(origin.position, direction, longest);
  if (rays_.refused()) return false;
  const float free = std::min(hit.distance, longest);
  if (origin.node != AirGraph::no_node) {
    AirGraph::Node& node = graph_[origin.node];
    node.openness = std::lerp(node.openness, free, 1 / static_cast<float>(std::min(++node.rays, 16U) + 2));
  }
  // Open air needs few nodes, but a ray that meets nothing from indoors may have found the gap.
  const bool may_be_gap = origin.is_in_smaller_part && origin.openness < 1.5F * indoor_openness;
  if (free < 0.5F || (!hit && !may_be_gap && random_.chance(0.75F)) || graph_.full()) return false;

  const float along = (free - 0.2F) * random_.uniform(0.3F, 1);
  Candidate candidate{origin.position + direction * along, origin.cost + along, std::max(1.5F, 0.6F * origin.openness)};
  if (distance_squared(candidate.position, listener_) > squared(range_)) return false;
  // Going by way of the origin is a detour, which would hide a shortcut that gains less than that.
  NodeId via = origin.node;
  if (origin.node != AirGraph::no_node && origin.cost < endless) {
    const NodeId parent = graph_.parent(origin.node);
    const Vec3 before = parent == AirGraph::no_node ? listener_ : graph_.position(parent);
    if (rays_.sees(before, candidate.position)) {
      via = parent;
      candidate.cost = origin.cost - distance(before, origin.position) + distance(before, candidate.position);
    }
  }
  const auto near = graph_.within(candidate.position, std::max(shortcut_radius, 1.5F * candidate.spacing));
  const NodeId shortcut = find_shortcut(candidate, near);
  if (shortcut != AirGraph::no_node && link_if_seen(via, shortcut)) return false;
  if (shortcut == AirGraph::no_node && is_covered(candidate, near)) return false;
  if (!rays_.sees_back(origin.position, candidate.position)) return false;

  const NodeId node = add_node(candidate.position, origin.openness, 8);
  if (shortcut != AirGraph::no_node) graph_.link(node, shortcut);
  if (origin.node != AirGraph::no_node) graph_.link(node, origin.node);
  if (via == AirGraph::no_node) graph_.see_from_listener(node, candidate.cost);
  link_if_seen(node, via);
  return true;
}

bool Explorer::is_covered(const Candidate& candidate, std::span<const AirGraph::Near> near) {
  int tries = 8;
  for (const AirGraph::Near& other : near) {
    if (other.distance_squared > squared(candidate.spacing)) continue;
    if (rays_.sees(candidate.position, graph_.position(other.node)) || --tries == 0) return true;
  }
  return false;
}

NodeId Explorer::find_shortcut(const Candidate& candidate, std::span<const AirGraph::Near> near) {
  // Nodes that the candidate would bring closer are mostly behind walls, so rays at them find the gaps. A candidate
  // that has no way itself looks for any node that has.
  const bool cut_off = candidate.cost == endless;
  const float gain = least_gain(candidate.cost);
  std::array<NodeId, 128> hopeful{};
  std::uint32_t count = 0;
  for (std::size_t i = 0; i < near.size() && count < hopeful.size(); ++i) {
    const float cost = graph_.cost(near[i].node);
    // Worked out with no branch, since it goes either way at random.
    const float spare = cost - candidate.cost - gain;
    hopeful[count] = near[i].node;
    count +=
        cut_off ? std::uint32_t{cost < endless} : std::uint32_t{spare * std::abs(spare) > near[i].distance_squared};
  }
  for (int tries = 0; tries < 4 && count > 0; ++tries) {
    const NodeId node = std::exchange(hopeful[random_.below(count)], hopeful[count - 1]);
    --count;
    if (rays_.sees_both_ways(candidate.position, graph_.position(node))) return node;
  }
  return AirGraph::no_node;
}

bool Explorer::link_if_seen(NodeId a, NodeId b) {
  if (a == b || a == AirGraph::no_node || b == AirGraph::no_node || graph_.linked(a, b)) return false;
  if (!rays_.sees_both_ways(graph_.position(a), graph_.position(b))) return false;
  graph_.link(a, b);
  return true;
}

NodeId Explorer::add_node(Vec3 point, float openness, std::size_t neighbours) {
  const auto nearest = graph_.nearest(point, neighbours);
  const NodeId node = graph_.add(point, openness, now_);
  for (const AirGraph::Near& near : nearest) link_if_seen(node, near.node);
  return node;
}

NodeId Explorer::add_corner(Vec3 point) {
  const NodeId node = add_node(point, indoor_openness, 6);
  // Tight ways run from corner to corner. One link will do for all the corners of a door.
  FixedList<Vec3, 24> tried;
  for (const AirGraph::Near& near : graph_.nearest(point, 128)) {
    const Vec3 other = graph_.position(near.node);
    const auto is_beside = [&](Vec3 known) {
      return distance_squared(flattened(known), flattened(other)) < squared(0.5F);
    };
    if (!graph_[near.node].is_corner || std::ranges::any_of(tried, is_beside)) continue;
    if (!tried.push_back(other)) break;
    link_if_seen(node, near.node);
  }
  return node;
}

NodeId Explorer::plant(Vec3 point) { return graph_.full() ? AirGraph::no_node : add_node(point, indoor_openness, 8); }

void Explorer::straighten() {
  if (graph_.size() == 0) return;
  graph_.search();
  const auto node = static_cast<NodeId>(random_.below(static_cast<std::uint32_t>(graph_.size())));
  // A door that no shortest route uses yet needs its corners too, or it would never look short enough.
  const auto& links = graph_[node].links;
  const bool is_on_route = links.empty() || random_.chance(0.4F);
  const NodeId parent =
      is_on_route ? graph_.parent(node) : links[random_.below(static_cast<std::uint32_t>(links.size()))].to;
  if (parent == AirGraph::no_node || graph_.cost(parent) == endless) return;
  const NodeId before = graph_.parent(parent);
  const Vec3 start = before == AirGraph::no_node ? listener_ : graph_.position(before);
  const Vec3 middle = graph_.position(parent), end = graph_.position(node);
  const float best_case = graph_.cost(parent) - distance(start, middle) + distance(start, end);
  if (before == node || best_case > graph_.cost(node) + (is_on_route ? -0.05F : 4)) return;
  if (rays_.sees_both_ways(start, end)) {
    if (best_case > graph_.cost(node) - 0.05F) return;
    return before == AirGraph::no_node ? graph_.see_from_listener(node, distance(start, end))
                                       : graph_.link(node, before);
  }
  if (graph_[parent].is_corner) return;
  Way way;
  way.make_straight(start, end);
  way.points.insert(1, {middle, true});
  const float loose_length = way.length();
  if (!pull_way(way, rays_, random_) || way.is_loose()) return;
  // Clutter has endless corners. One counts if it saves something, and is not so slight that any point near it will do.
  const float worthwhile = least_gain(0) / 2;
  if (loose_length - way.length() > worthwhile && way.length() - distance(start, end) > worthwhile / 3) {
    learn(way, before, node);
  }
}

void Explorer::learn(const Way& way, NodeId from, NodeId to) {
  const float same_place = least_gain(0) * 2 / 3;
  NodeId previous = from;
  for (std::size_t i = 1; i + 1 < way.points.size() && !graph_.full() && !rays_.refused(); ++i) {
    // Bends at different heights on one door jamb are as good as one.
    const Vec3 bend = way.points[i].at;
    const auto near = graph_.within(bend, 0.7F + same_place);
    const auto known = std::ranges::find_if(near, [&](const AirGraph::Near& other) {
      return length(flattened(graph_.position(other.node) - bend)) < same_place;
    });
    const NodeId node = known != near.end() ? known->node : add_corner(bend);
    graph_[node].last_used = now_;
    graph_[node].is_corner = true;
    link_if_seen(std::exchange(previous, node), node);
  }
  link_if_seen(previous, to);
}

void Explorer::recheck_links_near(Vec3 point) {
  for (const AirGraph::Near& near : graph_.within(point, exploring_ray)) {
    const Vec3 from = graph_.position(near.node);
    const auto links = graph_[near.node].links;
    for (const AirGraph::Link& link : links) {
      const Vec3 to = graph_.position(link.to);
      if (link.to < near.node || distance_to_segment_squared(point, from, to) > 1) continue;
      if (rays_.sees_both_ways(from, to)) continue;
      if (rays_.refused()) return;
      graph_.unlink(near.node, link.to);
    }
  }
}

}  // namespace knell::acoustics
