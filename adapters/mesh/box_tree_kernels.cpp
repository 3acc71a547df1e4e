#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "box_tree.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "box_tree_kernels.cpp"
#include <hwy/foreach_target.h>
// It must come after the line above.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::CappedTag<float, BoxTree::width>;
using KeyTag = hn::RebindToUnsigned<FloatTag>;
using Packet = TriangleTree::Packet;

/// From a table, since Highway's Iota is built afresh in memory at each use.
alignas(64) constexpr std::array<std::uint32_t, 16> lane_numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

// A key is the distance at which the ray enters a lane's box, whose bits sort as an integer's do, with the lane in
// place of the lowest seven.
using Key = std::uint32_t;
constexpr Key lane_bits = BoxTree::most_flat_items - 1, sign_bit = 1U << 31U, no_key = std::numeric_limits<Key>::max();

/// The least of the first `count` keys that is above `last`. Counted from there, the others wrap round to the end.
HWY_INLINE Key next_key(const Key* keys, std::size_t count, Key last) {
  const KeyTag tag;
  auto least = hn::Set(tag, no_key);
  for (std::size_t lane = 0; lane < count; lane += hn::Lanes(tag))
    least = hn::Min(least, hn::Add(hn::Load(tag, keys + lane), hn::Set(tag, ~last)));
  const Key next = hn::GetLane(hn::MinOfLanes(tag, least)) - ~last;
  return next > last ? next : no_key;
}

/// A ray's course along one axis, past the faces of boxes.
struct Course {
  HWY_INLINE Course(float from, float speed)
      : backwards(std::signbit(speed) ? 1 : 0),
        origins{from, from},
        // Finite even for a ray that runs along a face.
        slowness(-1 / std::copysign(std::abs(speed) + 1e-20F, speed)) {
    if (speed != 0) return;
    // Such a ray is between the faces all along, rather than entering or leaving at its start.
    const float nudge = std::copysign(1e-10F + 1.2e-7F * std::abs(from), speed);
    origins = {from + nudge, from - nudge};
  }

  /// To the faces by which the ray enters (0) or leaves (1).
  HWY_INLINE auto distance_to(const std::array<std::array<float, BoxTree::width>, 2>& faces, std::size_t side,
                              std::size_t lane) const {
    const FloatTag tag;
    return hn::Mul(hn::Sub(hn::Set(tag, origins[side]), hn::Load(tag, &faces[side ^ backwards][lane])),
                   hn::Set(tag, slowness));
  }
  HWY_INLINE float entry(const std::array<std::array<float, BoxTree::width>, 2>& faces, std::size_t lane) const {
    return (origins[0] - faces[backwards][lane]) * slowness;
  }

  std::size_t backwards;
  std::array<float, 2> origins;
  float slowness;  ///< Negated, so that a face can be subtracted straight from memory.
};

/// A ray's course along all three.
struct Courses {
  HWY_INLINE explicit Courses(const Ray& ray)
      : x{ray.origin.x, ray.direction.x}, y{ray.origin.y, ray.direction.y}, z{ray.origin.z, ray.direction.z} {}

  HWY_INLINE auto enter(const BoxTree::Faces& faces, std::size_t lane) const {
    return hn::Max(hn::Max(x.distance_to(faces[0], 0, lane), y.distance_to(faces[1], 0, lane)),
                   z.distance_to(faces[2], 0, lane));
  }
  HWY_INLINE auto leave(const BoxTree::Faces& faces, std::size_t lane) const {
    return hn::Min(hn::Min(x.distance_to(faces[0], 1, lane), y.distance_to(faces[1], 1, lane)),
                   z.distance_to(faces[2], 1, lane));
  }

  Course x, y, z;
};

/// One ray's way through a tree. `Leaves::meet(leaf, ray)` tests a leaf.
template <class Leaves>
struct Walk {
  const BoxTree::Node* nodes;
  Ray& ray;
  Leaves leaves;
  Courses courses{ray};

  /// Returns the least of them.
  HWY_INLINE Key write_keys(const BoxTree::Node* row, std::size_t count, Key* keys) const {
    const FloatTag tag;
    const KeyTag key_tag;
    auto least = hn::Set(key_tag, no_key), lanes = hn::Load(key_tag, lane_numbers.data());
    for (const BoxTree::Node* node = row; node != row + count; ++node) {
      HWY_UNROLL(4)
      for (std::size_t lane = 0; lane < BoxTree::width; lane += hn::MaxLanes(tag), keys += hn::MaxLanes(tag)) {
        const auto enter = hn::Max(courses.enter(node->faces, lane), hn::Zero(tag));
        const auto leave = hn::Min(courses.leave(node->faces, lane), hn::Set(tag, ray.length));
        // The factor outweighs rounding, which would lose a far ray that grazes a box.
        const auto missed = hn::VecFromMask(tag, hn::Gt(enter, hn::Mul(leave, hn::Set(tag, 1.000001F))));
        const auto key = hn::Or(hn::And(hn::BitCast(key_tag, enter), hn::Set(key_tag, ~(sign_bit | lane_bits))),
                                hn::Or(lanes, hn::BitCast(key_tag, missed)));
        hn::Store(key, key_tag, keys);
        least = hn::Min(least, key);
        lanes = hn::Add(lanes, hn::Set(key_tag, static_cast<Key>(hn::MaxLanes(tag))));
      }
    }
    return hn::GetLane(hn::MinOfLanes(key_tag, least));
  }

  /// Through `count` nodes side by side.
  HWY_INLINE void through_row(const BoxTree::Node* row, std::size_t count, Key* keys) {
    // As a distance, `no_key` is not a number, so it fails this test too.
    for (Key key = write_keys(row, count, keys); std::bit_cast<float>(key & ~lane_bits) <= ray.length;) {
      const std::size_t lane = key & lane_bits;
      const std::int32_t child = row[lane / BoxTree::width].child[lane % BoxTree::width];
      key = next_key(keys, count * BoxTree::width, key);
      if (child < 0) {
        leaves.meet(~static_cast<std::uint32_t>(child), ray);
      } else {
        through_node(nodes + child);
      }
    }
  }

  HWY_NOINLINE void through_node(const BoxTree::Node* node) {
    alignas(64) std::array<Key, BoxTree::width> keys;
    // In a large level each read waits for memory, and this one would not start until the boxes had been tested.
    hwy::Prefetch(node->child.data());
    through_row(node, 1, keys.data());
  }
};

struct VisitedLeaves {
  BoxTree::Visit visit;
  const void* items;
  RayHit& hit;
  HWY_INLINE void meet(std::size_t leaf, Ray& ray) const { visit(items, leaf, ray, hit); }
};

void walk_box_tree(const BoxTree& tree, Ray& ray, RayHit& hit, BoxTree::Visit visit, const void* items) {
  alignas(64) std::array<Key, BoxTree::most_flat_items> keys;
  Walk<VisitedLeaves>{tree.nodes().data(), ray, {visit, items, hit}}.through_row(tree.nodes().data(), tree.roots(),
                                                                                 keys.data());
}

/// Tries every box in the packets, with no branch until the last. Of two that are as near, the later is met.
HWY_INLINE void meet_solids(std::span<const SolidTree::Packet> packets, Ray& ray, RayHit& hit) {
  const FloatTag tag;
  const KeyTag key_tag;
  const Courses courses{ray};
  // Distances are compared by their bits, which puts a box that the ray starts in, or misses, past any length.
  auto nearest = hn::BitCast(key_tag, hn::Set(tag, std::abs(ray.length)));
  // Boxes are counted from 1.
  auto chosen = hn::Zero(key_tag), boxes = hn::Add(hn::Load(key_tag, lane_numbers.data()), hn::Set(key_tag, 1));
  for (const SolidTree::Packet& packet : packets) {
    HWY_UNROLL(4)
    for (std::size_t lane = 0; lane < BoxTree::width; lane += hn::MaxLanes(tag)) {
      // Adding zero takes the sign off -0.
      const auto enter = hn::Add(courses.enter(packet.faces, lane), hn::Zero(tag));
      const auto missed = hn::VecFromMask(tag, hn::Gt(enter, courses.leave(packet.faces, lane)));
      const auto key = hn::BitCast(key_tag, hn::Or(enter, missed));
      nearest = hn::Min(nearest, key);
      chosen = hn::Max(chosen, hn::IfThenElseZero(hn::Eq(nearest, key), boxes));
      boxes = hn::Add(boxes, hn::Set(key_tag, static_cast<Key>(hn::MaxLanes(tag))));
    }
  }
  if (hn::AllTrue(key_tag, hn::Eq(chosen, hn::Zero(key_tag)))) return;
  const auto least = hn::MinOfLanes(key_tag, nearest);
  const Key box = hn::GetLane(hn::MaxOfLanes(key_tag, hn::IfThenElseZero(hn::Eq(nearest, least), chosen))) - 1;
  const SolidTree::Packet& packet = packets[box / BoxTree::width];
  const std::size_t lane = box % BoxTree::width;
  const float x = courses.x.entry(packet.faces[0], lane), y = courses.y.entry(packet.faces[1], lane),
              z = courses.z.entry(packet.faces[2], lane);
  static constexpr std::array<Vec3, 6> normals{{{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}}};
  const std::array faces{courses.x.backwards, 2 + courses.y.backwards, 4 + courses.z.backwards};
  ray.length = hit.distance = std::bit_cast<float>(hn::GetLane(least));
  hit.normal = normals[faces[std::size_t{x < std::max(y, z)} << std::size_t{y < z}]];
  hit.material = packet.materials[lane];
}

struct SolidLeaves {
  const SolidTree::Packet* packets;
  RayHit& hit;
  HWY_INLINE void meet(std::size_t leaf, Ray& ray) const { meet_solids({packets + leaf, 1}, ray, hit); }
};

void walk_solids(const SolidTree& solids, Ray& ray, RayHit& hit) {
  const std::span nodes = solids.tree.nodes();
  if (nodes.empty()) return meet_solids(solids.packets, ray, hit);
  Walk<SolidLeaves>{nodes.data(), ray, {solids.packets.data(), hit}}.through_node(nodes.data());
}

/// Woop, Benthin and Wald's watertight test. Space is sheared until the ray runs along an axis. Each edge then has the
/// ray on one side by a sum that both its triangles work out alike, as long as no multiply and add are fused.
struct TriangleLeaves {
  using Tag = hn::CappedTag<float, Packet::width>;
  /// With the axes in such an order that the ray runs most along `w`.
  struct Point {
    hn::Vec<Tag> u, v, w;
    HWY_INLINE Point operator-(const Point& p) const { return {hn::Sub(u, p.u), hn::Sub(v, p.v), hn::Sub(w, p.w)}; }
  };

  HWY_INLINE TriangleLeaves(const Packet* all, const Ray& ray) : packets(all) {
    const std::array way{ray.direction.x, ray.direction.y, ray.direction.z};
    const std::array from{ray.origin.x, ray.origin.y, ray.origin.z};
    std::size_t along = std::abs(way[1]) > std::abs(way[0]) ? 1 : 0;
    along = std::abs(way[2]) > std::abs(way[along]) ? 2 : along;
    axes = {(along + 1) % 3, (along + 2) % 3, along};
    origin = {from[axes[0]], from[axes[1]], from[along]};
    shear = {way[axes[0]] / way[along], way[axes[1]] / way[along], 1};
    speed = way[along];
  }

  static HWY_INLINE Point all_lanes(const std::array<float, 3>& point) {
    return {hn::Set(Tag{}, point[0]), hn::Set(Tag{}, point[1]), hn::Set(Tag{}, point[2])};
  }
  HWY_INLINE Point corner_of(const Packet& packet, std::size_t corner, std::size_t lane) const {
    const auto& rows = packet.corners[corner];
    return {hn::Load(Tag{}, &rows[axes[0]][lane]), hn::Load(Tag{}, &rows[axes[1]][lane]),
            hn::Load(Tag{}, &rows[axes[2]][lane])};
  }
  HWY_INLINE Point sheared(const Packet& packet, std::size_t corner, std::size_t lane) const {
    const Point point = corner_of(packet, corner, lane) - all_lanes(origin), by = all_lanes(shear);
    return {hn::Sub(point.u, hn::Mul(point.w, by.u)), hn::Sub(point.v, hn::Mul(point.w, by.v)), point.w};
  }
  static HWY_INLINE auto sum(const Point& p) { return hn::Add(hn::Add(p.u, p.v), p.w); }
  static HWY_INLINE auto dot(const Point& p, const Point& q) {
    return sum({hn::Mul(p.u, q.u), hn::Mul(p.v, q.v), hn::Mul(p.w, q.w)});
  }
  static HWY_INLINE auto side(const Point& from, const Point& to) {
    return hn::Sub(hn::Mul(from.u, to.v), hn::Mul(from.v, to.u));
  }

  HWY_INLINE void meet(std::size_t leaf, Ray& ray) {
    const Tag tag;
    const Packet& packet = packets[leaf];
    for (std::size_t lane = 0; lane < Packet::width; lane += hn::Lanes(tag)) {
      const Point a = sheared(packet, 0, lane), b = sheared(packet, 1, lane), c = sheared(packet, 2, lane);
      const auto share_a = side(b, c), share_b = side(c, a), share_c = side(a, b);
      const auto inside = hn::Or(hn::Ge(hn::Min(hn::Min(share_a, share_b), share_c), hn::Zero(tag)),
                                 hn::Le(hn::Max(hn::Max(share_a, share_b), share_c), hn::Zero(tag)));
      if (hn::AllFalse(tag, inside)) continue;
      // Not a number for a triangle with no area as the ray sees it.
      const auto blended = hn::Div(dot({share_a, share_b, share_c}, {a.w, b.w, c.w}), sum({share_a, share_b, share_c}));
      // The plane's own depth is exact for a floor of any size, but a sliver has no plane.
      const Point first = corner_of(packet, 0, lane), along = corner_of(packet, 1, lane) - first,
                  across = corner_of(packet, 2, lane) - first;
      const Point normal{side({along.v, along.w, along.u}, {across.v, across.w, across.u}),
                         side({along.w, along.u, along.v}, {across.w, across.u, across.v}), side(along, across)};
      const auto planar = hn::Div(dot(normal, first - all_lanes(origin)), dot(normal, all_lanes(shear)));
      const auto rounding = hn::Mul(sum({hn::Abs(a.w), hn::Abs(b.w), hn::Abs(c.w)}), hn::Set(tag, 1e-4F));
      const auto depth = hn::IfThenElse(hn::Le(hn::AbsDiff(planar, blended), rounding), planar, blended);
      const auto distance = hn::Div(depth, hn::Set(tag, speed));
      const auto met =
          hn::And(inside, hn::And(hn::Ge(distance, hn::Zero(tag)), hn::Le(distance, hn::Set(tag, ray.length))));
      if (hn::AllFalse(tag, met)) continue;
      const auto least = hn::MinOfLanes(tag, hn::IfThenElse(met, distance, hn::Set(tag, ray.length)));
      ray.length = std::abs(hn::GetLane(least));
      nearest = &packet;
      nearest_lane = lane + static_cast<std::size_t>(hn::FindFirstTrue(tag, hn::And(met, hn::Eq(distance, least))));
    }
  }

  const Packet *packets, *nearest = nullptr;
  std::size_t nearest_lane = 0;
  std::array<std::size_t, 3> axes;
  std::array<float, 3> origin, shear;
  float speed;
};

void walk_triangles(const TriangleTree& tree, Ray& ray, RayHit& hit) {
  Walk<TriangleLeaves> walk{tree.nodes.data(), ray, {tree.packets.data(), ray}};
  walk.through_node(walk.nodes);
  if (walk.leaves.nearest == nullptr) return;
  const std::size_t lane = walk.leaves.nearest_lane;
  const auto& [a, b, c] = walk.leaves.nearest->corners;
  const Vec3 first{a[0][lane], a[1][lane], a[2][lane]};
  const Vec3 normal =
      cross(Vec3{b[0][lane], b[1][lane], b[2][lane]} - first, Vec3{c[0][lane], c[1][lane], c[2][lane]} - first);
  // It is as long as twice the triangle's area, which in a fine mesh or in large units is next to nothing.
  const float size = std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z);
  hit = {.distance = ray.length,
         .normal = normalized(normal / (size + 1e-35F), -ray.direction),
         .material = walk.leaves.nearest->materials[lane]};
}

}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(walk_box_tree);
HWY_EXPORT(walk_solids);
HWY_EXPORT(walk_triangles);

void BoxTree::walk(Ray& ray, RayHit& hit, Visit visit, const void* items) const {
  HWY_DYNAMIC_DISPATCH(walk_box_tree)(*this, ray, hit, visit, items);
}

void SolidTree::cast(Ray& ray, RayHit& hit) const { HWY_DYNAMIC_DISPATCH(walk_solids)(*this, ray, hit); }

void TriangleTree::cast(Ray& ray, RayHit& hit) const { HWY_DYNAMIC_DISPATCH(walk_triangles)(*this, ray, hit); }

}  // namespace knell
#endif
