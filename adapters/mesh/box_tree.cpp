#include "box_tree.hpp"

#include <algorithm>
#include <limits>

#include "boxes.hpp"

namespace knell {
namespace {

constexpr std::array box_axes{&Vec3::x, &Vec3::y, &Vec3::z};
constexpr float past_all = std::numeric_limits<float>::infinity();
constexpr MeshBox inside_out{{past_all, past_all, past_all}, {-past_all, -past_all, -past_all}};
constexpr std::size_t most_large_items = 16, items_a_group = BoxTree::width / 2;

float half_area(const MeshBox& box) {
  const Vec3 size = box.max - box.min;
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

}  // namespace

void BoxTree::reserve(std::size_t items) {
  if (items <= entries_.capacity()) return;
  const std::size_t capacity = std::max(items, 2 * entries_.capacity());
  entries_.reserve(capacity);
  item_slots_.reserve(capacity);
  if (capacity <= most_items_without_nodes) return;
  // A node that has none below it holds half a group or more, and any other has at least two below it.
  nodes_.reserve(4 * capacity / items_a_group + 1);
  node_slots_.reserve(nodes_.capacity());
}

void BoxTree::build_from_entries() {
  nodes_.clear();
  node_slots_.clear();
  item_slots_.resize(entries_.size());
  if (entries_.size() > most_items_without_nodes) add_node(entries_, {});
}

std::uint32_t BoxTree::add_node(std::span<Entry> entries, Slot parent) {
  Slot next{static_cast<std::uint32_t>(nodes_.size()), 0};
  nodes_.emplace_back();
  node_slots_.push_back(parent);
  for (std::uint32_t lane = 0; lane < width; ++lane) set_bounds({next.node, lane}, inside_out);

  std::size_t held_here = entries.size();
  if (entries.size() > width) {
    // A floor would stretch any group that it was put in, so it gets a lane of its own.
    MeshBox all = inside_out;
    for (const Entry& entry : entries) all = joined(all, entry.bounds);
    const float large = half_area(all) / 4;
    const auto small = std::ranges::partition(entries, [&](const Entry& one) { return half_area(one.bounds) > large; });
    held_here = std::min(entries.size() - small.size(), most_large_items);
  }
  for (const Entry& entry : entries.first(held_here)) {
    nodes_[next.node].child[next.lane] = ~static_cast<std::int32_t>(entry.item);
    set_bounds(item_slots_[entry.item] = next, entry.bounds);
    ++next.lane;
  }
  const std::size_t groups =
      std::min((entries.size() - held_here + items_a_group - 1) / items_a_group, width - held_here);
  nodes_[next.node].lanes_used = held_here + groups;
  if (groups > 0) deal_out(entries.subspan(held_here), next, static_cast<std::uint32_t>(groups));
  return next.node;
}

/// Cuts the entries across their longest side, again and again, into a group for each lane.
void BoxTree::deal_out(std::span<Entry> entries, Slot first, std::uint32_t lanes) {
  if (lanes == 1) {
    const std::uint32_t child = add_node(entries, first);
    nodes_[first.node].child[first.lane] = static_cast<std::int32_t>(child);
    return set_bounds(first, bounds_of_node(child));
  }
  const auto centre = [](const Entry& entry) { return entry.bounds.min + entry.bounds.max; };
  MeshBox centres = inside_out;
  for (const Entry& entry : entries) enclose(centres, centre(entry));
  const auto axis = std::ranges::max(box_axes, {}, [&](auto each) { return centres.max.*each - centres.min.*each; });
  const std::uint32_t half = lanes / 2;
  const std::span low = entries.first(entries.size() * half / lanes);
  std::ranges::nth_element(entries, low.end(), {}, [&](const Entry& entry) { return centre(entry).*axis; });
  deal_out(low, first, half);
  deal_out(entries.subspan(low.size()), {first.node, first.lane + half}, lanes - half);
}

void BoxTree::move(std::size_t item, const MeshBox& bounds) {
  if (nodes_.empty()) return;
  Slot slot = item_slots_[item];
  set_bounds(slot, bounds);
  for (; slot.node != 0; slot = node_slots_[slot.node]) set_bounds(node_slots_[slot.node], bounds_of_node(slot.node));
}

void BoxTree::set_bounds(Slot slot, const MeshBox& bounds) {
  for (std::size_t axis = 0; axis < box_axes.size(); ++axis) {
    nodes_[slot.node].faces[axis][0][slot.lane] = bounds.min.*box_axes[axis];
    nodes_[slot.node].faces[axis][1][slot.lane] = bounds.max.*box_axes[axis];
  }
}

MeshBox BoxTree::bounds_of_node(std::uint32_t node) const {
  MeshBox bounds;
  for (std::size_t axis = 0; axis < box_axes.size(); ++axis) {
    bounds.min.*box_axes[axis] = std::ranges::min(nodes_[node].faces[axis][0]);
    bounds.max.*box_axes[axis] = std::ranges::max(nodes_[node].faces[axis][1]);
  }
  return bounds;
}

}  // namespace knell
