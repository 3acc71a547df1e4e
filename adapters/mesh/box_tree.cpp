#include "box_tree.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "boxes.hpp"

namespace knell {
namespace {

using Bounds = BoxTree::Bounds;
using Axes = std::array<float, 4>;

constexpr float past_all = std::numeric_limits<float>::infinity();
constexpr Bounds inside_out{{past_all, past_all, past_all, past_all}, {-past_all, -past_all, -past_all, -past_all}};

/// Written so that compilers make one vector instruction of each loop.
inline void grow(Bounds& bounds, const Bounds by) {
  Bounds grown = bounds;
  for (std::size_t i = 0; i < 4; ++i) grown.min[i] = grown.min[i] < by.min[i] ? grown.min[i] : by.min[i];
  for (std::size_t i = 0; i < 4; ++i) grown.max[i] = grown.max[i] > by.max[i] ? grown.max[i] : by.max[i];
  bounds = grown;
}

inline float half_area(const Bounds& box) {
  const float x = box.max[0] - box.min[0], y = box.max[1] - box.min[1], z = box.max[2] - box.min[2];
  return x * y + y * z + z * x;
}

inline Axes doubled_centre(const Bounds& box) {
  return {box.min[0] + box.max[0], box.min[1] + box.max[1], box.min[2] + box.max[2], box.min[3] + box.max[3]};
}

inline void set_lane(BoxTree::Faces& faces, std::size_t lane, const Bounds& bounds) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    faces[axis][0][lane] = bounds.min[axis];
    faces[axis][1][lane] = bounds.max[axis];
  }
}

/// Entries on their way to one lane.
struct Group {
  Group() = default;
  explicit Group(std::span<BoxTree::Entry> all) : entries(all) {
    Bounds boxes = inside_out, middles = inside_out;
    for (const BoxTree::Entry& entry : entries) {
      grow(boxes, entry.bounds);
      grow(middles, {doubled_centre(entry.bounds), doubled_centre(entry.bounds)});
    }
    bounds = boxes;
    centres = middles;
  }

  std::span<BoxTree::Entry> entries;
  Bounds bounds, centres;
};

/// Puts first the entries on one side of the cut that rays will cost least after, and counts them.
template <int bin_count>
std::size_t cut_in_two(const Group& group, std::size_t leaf_size) {
  const Axes lowest = group.centres.min;
  Axes scale{};
  for (std::size_t i = 0; i < 4; ++i) scale[i] = (bin_count - 0.01F) / (group.centres.max[i] - lowest[i] + 1e-30F);
  std::array<std::array<Bounds, bin_count>, 4> bins;
  std::array<std::array<std::uint32_t, bin_count>, 4> counts{};
  for (auto& axis : bins) axis.fill(inside_out);
  for (const BoxTree::Entry& entry : group.entries) {
    const Bounds box = entry.bounds;
    std::array<int, 4> bin{};
    for (std::size_t i = 0; i < 4; ++i) bin[i] = static_cast<int>((box.min[i] + box.max[i] - lowest[i]) * scale[i]);
    for (std::size_t axis = 0; axis < 4; ++axis) {
      grow(bins[axis][bin[axis]], box);
      ++counts[axis][bin[axis]];
    }
  }

  const int leaf_bits = std::countr_zero(leaf_size);
  const auto cost_of = [&](const Bounds& box, std::size_t count) {
    return half_area(box) * static_cast<float>(static_cast<int>((count + leaf_size - 1) >> leaf_bits));
  };
  float least = past_all;
  int best = 0;  // The axis times `bin_count`, plus the first bin of the second side.
  for (int axis = 0; axis < 4; ++axis) {
    if (counts[axis].back() == 0) continue;
    std::array<float, bin_count> cost_below;
    Bounds below = inside_out, above = inside_out;
    std::size_t count_below = 0, count_above = 0;
    for (int bin = 1; bin < bin_count; ++bin) {
      grow(below, bins[axis][bin - 1]);
      cost_below[bin] = cost_of(below, count_below += counts[axis][bin - 1]);
    }
    for (int bin = bin_count - 1; bin > 0; --bin) {
      grow(above, bins[axis][bin]);
      const float cost = cost_below[bin] + cost_of(above, count_above += counts[axis][bin]);
      best = cost < least ? axis * bin_count + bin : best;
      least = std::min(least, cost);
    }
  }
  if (best == 0) return group.entries.size() / 2;

  const auto axis = static_cast<std::size_t>(best / bin_count);
  const auto cut = static_cast<float>(best % bin_count);
  std::size_t first_side = 0;
  // Swapping every entry takes less time than a branch that cannot be foreseen.
  for (BoxTree::Entry& entry : group.entries) {
    const bool is_below = (entry.bounds.min[axis] + entry.bounds.max[axis] - lowest[axis]) * scale[axis] < cut;
    std::swap(entry, group.entries[first_side]);
    first_side += is_below ? 1 : 0;
  }
  return first_side;
}

}  // namespace

BoxTree::Entry::Entry(const MeshBox& box, std::size_t index) : item(static_cast<std::uint32_t>(index)) {
  const float size = dot(box.max - box.min, {1, 1, 1});
  bounds = {{box.min.x, box.min.y, box.min.z, size}, {box.max.x, box.max.y, box.max.z, size}};
}

void BoxTree::reserve(std::size_t items) {
  if (items <= entries_.capacity()) return;
  entries_.reserve(std::max(items, 2 * entries_.capacity()));
  leaf_slots_.reserve(entries_.capacity());
  // A node with none below it has two leaves or more, and any other is full.
  nodes_.reserve(entries_.capacity() * 2 / 3 + 1);
  node_slots_.reserve(nodes_.capacity());
}

void BoxTree::build(std::span<Entry> entries, std::size_t leaf_size, const NameLeaf& name_leaf) {
  nodes_.clear();
  node_slots_.clear();
  leaf_slots_.clear();
  const std::size_t row = leaf_size == 1 && entries.size() <= most_flat_items ? width : entries.size();
  for (roots_ = 0; roots_ * row < entries.size(); ++roots_) {
    const std::span rest = entries.subspan(roots_ * row);
    fill_node(add_node({}), rest.first(std::min(row, rest.size())), leaf_size, name_leaf);
  }
}

std::uint32_t BoxTree::add_node(Slot parent) {
  const auto node = static_cast<std::uint32_t>(nodes_.size());
  nodes_.emplace_back().child.fill(~0);
  node_slots_.push_back(parent);
  for (std::uint32_t lane = 0; lane < width; ++lane) set_bounds({node, lane}, inside_out);
  return node;
}

void BoxTree::fill_node(std::uint32_t node, std::span<Entry> entries, std::size_t leaf_size,
                        const NameLeaf& name_leaf) {
  std::array<Group, width> groups;
  std::uint32_t used = 0;
  if (leaf_size == 1 && entries.size() <= width) {
    for (Entry& entry : entries) groups[used++] = Group{{&entry, 1}};
  } else {
    groups[used++] = Group{entries};
  }
  const auto urge = [&](const Group& group) { return group.entries.size() > leaf_size ? half_area(group.bounds) : -1; };
  for (; used < width; ++used) {
    Group& largest = *std::ranges::max_element(std::span{groups}.first(used), {}, urge);
    const std::span all = largest.entries;
    if (all.size() <= leaf_size) break;
    const std::size_t first = all.size() > 64 ? cut_in_two<16>(largest, leaf_size) : cut_in_two<6>(largest, leaf_size);
    largest = Group{all.first(first)};
    groups[used] = Group{all.subspan(first)};
  }
  for (Slot slot{node, 0}; slot.lane < used; ++slot.lane) {
    const Group& group = groups[slot.lane];
    set_bounds(slot, group.bounds);
    if (group.entries.size() <= leaf_size) {
      set_leaf(slot, name_leaf(group.entries));
    } else {
      const std::uint32_t child = add_node(slot);
      nodes_[node].child[slot.lane] = static_cast<std::int32_t>(child);
      fill_node(child, group.entries, leaf_size, name_leaf);
    }
  }
}

void BoxTree::set_leaf(Slot slot, std::size_t leaf) {
  nodes_[slot.node].child[slot.lane] = ~static_cast<std::int32_t>(leaf);
  if (leaf >= leaf_slots_.size()) leaf_slots_.resize(leaf + 1);
  leaf_slots_[leaf] = slot;
}

void BoxTree::set_bounds(Slot slot, const Bounds& bounds) { set_lane(nodes_[slot.node].faces, slot.lane, bounds); }

void BoxTree::move(std::size_t leaf, const MeshBox& bounds) {
  Slot slot = leaf_slots_[leaf];
  set_bounds(slot, Entry{bounds, leaf}.bounds);
  for (; slot.node >= roots_; slot = node_slots_[slot.node]) {
    Bounds all{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      all.min[axis] = std::ranges::min(nodes_[slot.node].faces[axis][0]);
      all.max[axis] = std::ranges::max(nodes_[slot.node].faces[axis][1]);
    }
    set_bounds(node_slots_[slot.node], all);
  }
}

SolidTree SolidTree::of(std::span<const MeshBox> boxes) {
  std::vector<BoxTree::Entry> entries;
  entries.reserve(boxes.size());
  for (const MeshBox& box : boxes) entries.emplace_back(padded(box), entries.size());
  SolidTree solids;
  const auto pack = [&](std::span<const BoxTree::Entry> leaf) {
    Packet& packet = solids.packets.emplace_back();
    for (std::size_t lane = 0; lane < BoxTree::width; ++lane) set_lane(packet.faces, lane, inside_out);
    for (std::size_t lane = 0; lane < leaf.size(); ++lane) {
      const MeshBox& box = boxes[leaf[lane].item];
      set_lane(packet.faces, lane, BoxTree::Entry{box, 0}.bounds);
      packet.materials[lane] = box.material;
    }
    return solids.packets.size() - 1;
  };
  if (entries.size() > BoxTree::most_flat_items) {
    solids.tree.build(entries, BoxTree::width, pack);
  } else {
    for (std::size_t first = 0; first < entries.size(); first += BoxTree::width)
      pack(std::span{entries}.subspan(first, std::min(BoxTree::width, entries.size() - first)));
  }
  return solids;
}

TriangleTree TriangleTree::of(std::span<const MeshTriangle> triangles) {
  std::vector<BoxTree::Entry> entries;
  entries.reserve(triangles.size());
  for (const MeshTriangle& triangle : triangles) {
    MeshBox box{triangle.corners[0], triangle.corners[0]};
    enclose(box, triangle.corners[1]);
    enclose(box, triangle.corners[2]);
    // Rounding moves an edge in proportion to its length.
    const Vec3 pad = Vec3{1, 1, 1} * dot(box.max - box.min, {1e-6F, 1e-6F, 1e-6F});
    entries.emplace_back(MeshBox{box.min - pad, box.max + pad}, entries.size());
  }
  const auto owner = std::make_shared<std::pair<BoxTree, std::vector<Packet>>>();
  std::vector<Packet>& packets = owner->second;
  packets.reserve(triangles.size() / 5);
  owner->first.build(entries, Packet::width, [&](std::span<const BoxTree::Entry> leaf) {
    Packet& packet = packets.emplace_back();
    for (auto& corner : packet.corners) corner[0].fill(std::numeric_limits<float>::quiet_NaN());
    for (std::size_t lane = 0; lane < leaf.size(); ++lane) {
      const MeshTriangle& triangle = triangles[leaf[lane].item];
      packet.materials[lane] = triangle.material;
      for (std::size_t corner = 0; corner < 3; ++corner) {
        packet.corners[corner][0][lane] = triangle.corners[corner].x;
        packet.corners[corner][1][lane] = triangle.corners[corner].y;
        packet.corners[corner][2][lane] = triangle.corners[corner].z;
      }
    }
    return packets.size() - 1;
  });
  return {owner->first.nodes(), packets, owner};
}

}  // namespace knell
