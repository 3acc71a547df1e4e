#include "acoustics/air_graph.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

namespace knell::acoustics {

AirGraph::AirGraph() {
  nodes_.reserve(capacity);
  frontier_.reserve(8 * capacity);
}

void AirGraph::clear() {
  size_ = 0;
  nodes_.clear();
  frontier_.clear();
}

NodeId AirGraph::add(Vec3 position, float openness, double now) {
  const auto node = static_cast<NodeId>(size_++);
  x_[node] = position.x;
  y_[node] = position.y;
  z_[node] = position.z;
  costs_[node] = from_listener_[node] = endless;
  parents_[node] = no_node;
  nodes_.push_back({.openness = openness, .last_used = now});
  return node;
}

bool AirGraph::linked(NodeId a, NodeId b) const {
  return std::ranges::find(nodes_[a].links, b, &Link::to) != nodes_[a].links.end();
}

void AirGraph::make_room_for_link(NodeId node) {
  const auto& links = nodes_[node].links;
  if (!links.full()) return;
  // A neighbour that has many other links, and no shortest way along this one, misses it least.
  const auto spare = [&](const Link& link) {
    return parents_[node] == link.to || parents_[link.to] == node ? 0 : nodes_[link.to].links.size();
  };
  unlink(node, std::ranges::max_element(links, {}, spare)->to);
}

void AirGraph::link(NodeId a, NodeId b) {
  if (a == b || linked(a, b)) return;
  make_room_for_link(a);
  make_room_for_link(b);
  const float length = distance(position(a), position(b));
  nodes_[a].links.push_back({b, length});
  nodes_[b].links.push_back({a, length});
  offer(a, costs_[b] + length, b);
  offer(b, costs_[a] + length, a);
}

void AirGraph::unlink(NodeId a, NodeId b) {
  nodes_[a].links.erase_if([b](const Link& link) { return link.to == b; });
  nodes_[b].links.erase_if([a](const Link& link) { return link.to == a; });
  if (parents_[a] == b) reroute(a);
  if (parents_[b] == a) reroute(b);
}

/// Only this node and those that were reached through it can have grown further away, so only they are searched anew.
void AirGraph::reroute(NodeId first) {
  if (stale_) return;
  FixedList<NodeId, capacity> cut_off;
  const auto cut = [&](NodeId node) {
    cut_off.push_back(node);
    costs_[node] = endless;
    parents_[node] = no_node;
  };
  cut(first);
  for (std::size_t i = 0; i < cut_off.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows meanwhile.
    for (const Link& link : nodes_[cut_off[i]].links) {
      if (parents_[link.to] == cut_off[i]) cut(link.to);
    }
  }
  for (const NodeId node : cut_off) {
    Link best{no_node, from_listener_[node]};
    for (const Link& link : nodes_[node].links) {
      if (const float cost = costs_[link.to] + link.length; cost < best.length) best = {link.to, cost};
    }
    offer(node, best.length, best.to);
  }
}

void AirGraph::remove(NodeId node) {
  stale_ = true;
  while (!nodes_[node].links.empty()) unlink(node, nodes_[node].links.back().to);
  const auto last = static_cast<NodeId>(--size_);
  for (const Link& link : nodes_[last].links) std::ranges::find(nodes_[link.to].links, last, &Link::to)->to = node;
  nodes_[node] = nodes_[last];
  nodes_.pop_back();
  for (auto* column : {&x_, &y_, &z_, &from_listener_}) (*column)[node] = (*column)[last];
}

void AirGraph::thin_out(Vec3 listener, double now) {
  const std::span all = within(listener, endless);
  for (Near& near : all) {
    near.distance_squared *= 1 + static_cast<float>(std::min(now - nodes_[near.node].last_used, 8.0));
  }
  const std::span leaving = all.first(all.size() / 8);
  std::ranges::nth_element(all, leaving.end(), std::greater{}, &Near::distance_squared);
  std::ranges::sort(leaving, std::greater{}, &Near::node);
  for (const Near& near : leaving) remove(near.node);
}

void AirGraph::forget_listener() {
  std::fill_n(from_listener_.begin(), size_, endless);
  stale_ = true;
}

void AirGraph::see_from_listener(NodeId node, float distance) {
  const bool is_further = distance > std::exchange(from_listener_[node], distance);
  if (is_further && parents_[node] == no_node) reroute(node);
  offer(node, distance, no_node);
}

void AirGraph::offer(NodeId node, float cost, NodeId parent) {
  if (stale_ || cost >= costs_[node]) return;
  costs_[node] = cost;
  parents_[node] = parent;
  if (frontier_.size() == frontier_.capacity()) return;
  frontier_.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(cost)} << 32U | node);
  std::ranges::push_heap(frontier_, std::greater{});
}

void AirGraph::search() {
  if (std::exchange(stale_, false)) {
    frontier_.clear();
    std::fill_n(costs_.begin(), size_, endless);
    std::fill_n(parents_.begin(), size_, no_node);
    for (std::size_t node = 0; node < size_; ++node) offer(static_cast<NodeId>(node), from_listener_[node], no_node);
  }
  while (!frontier_.empty()) {
    std::ranges::pop_heap(frontier_, std::greater{});
    const auto node = static_cast<NodeId>(frontier_.back());
    const auto cost = std::bit_cast<float>(static_cast<std::uint32_t>(frontier_.back() >> 32U));
    frontier_.pop_back();
    if (cost != costs_[node]) continue;
    for (const Link& link : nodes_[node].links) offer(link.to, cost + link.length, node);
  }
}

std::span<AirGraph::Near> AirGraph::nearest(Vec3 point, std::size_t count) {
  std::span<Near> found;
  for (const float radius : {2.5F, 4.0F, 8.0F, 20.0F, endless}) {
    found = within(point, radius);
    if (found.size() >= count) break;
  }
  const std::span first = found.first(std::min(count, found.size()));
  std::ranges::partial_sort(found, first.end(), {}, &Near::distance_squared);
  return first;
}

}  // namespace knell::acoustics
