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
using FloatTag = hn::CappedTag<float, 16>;
using KeyTag = hn::RebindToSigned<FloatTag>;

// A key is the distance at which the ray enters a lane's box, whose bits sort as an integer's do, with the lane in
// place of the lowest seven.
constexpr std::int32_t lane_bits = BoxTree::width - 1;
constexpr std::int32_t no_key = std::numeric_limits<std::int32_t>::max();
using Keys = std::array<std::int32_t, BoxTree::width>;

/// The least of the first `count` keys that is above `last`.
HWY_INLINE std::int32_t next_key(const Keys& keys, std::size_t count, std::int32_t last) {
  const KeyTag tag;
  auto least = hn::Set(tag, no_key);
  for (std::size_t lane = 0; lane < count; lane += hn::Lanes(tag)) {
    const auto some = hn::Load(tag, &keys[lane]);
    least = hn::IfThenElse(hn::Gt(some, hn::Set(tag, last)), hn::Min(least, some), least);
  }
  return hn::GetLane(hn::MinOfLanes(tag, least));
}

/// A ray's course along one axis, past the faces of a node's boxes.
struct Course {
  HWY_INLINE Course(const BoxTree::Node& node, std::size_t axis, float from, float speed)
      : entries(node.faces[axis][std::signbit(speed) ? 1 : 0].data()),
        exits(node.faces[axis][std::signbit(speed) ? 0 : 1].data()),
        origin(from),
        // Finite even for a ray that runs along a face.
        slowness(1 / std::copysign(std::abs(speed) + 1e-20F, speed)) {}

  HWY_INLINE auto distance_to(const float* faces) const {
    const FloatTag tag;
    return hn::Mul(hn::Sub(hn::Load(tag, faces), hn::Set(tag, origin)), hn::Set(tag, slowness));
  }

  const float *entries, *exits;
  float origin, slowness;
};

/// Returns the least of them.
HWY_INLINE std::int32_t write_keys(const BoxTree::Node& node, const Ray& ray, Keys& keys) {
  const FloatTag tag;
  const KeyTag key_tag;
  const Course x{node, 0, ray.origin.x, ray.direction.x}, y{node, 1, ray.origin.y, ray.direction.y},
      z{node, 2, ray.origin.z, ray.direction.z};
  const auto length = hn::Set(tag, ray.length);
  auto least = hn::Set(key_tag, no_key), lanes = hn::Iota(key_tag, 0);
  for (std::size_t lane = 0, count = node.lanes_used; lane < count; lane += hn::Lanes(tag)) {
    const auto enter = hn::Max(hn::Max(x.distance_to(x.entries + lane), y.distance_to(y.entries + lane)),
                               hn::Max(z.distance_to(z.entries + lane), hn::Zero(tag)));
    const auto leave = hn::Min(hn::Min(x.distance_to(x.exits + lane), y.distance_to(y.exits + lane)),
                               hn::Min(z.distance_to(z.exits + lane), length));
    const auto key =
        hn::IfThenElse(hn::RebindMask(key_tag, hn::Le(enter, leave)),
                       hn::Or(hn::And(hn::BitCast(key_tag, enter), hn::Set(key_tag, no_key & ~lane_bits)), lanes),
                       hn::Set(key_tag, no_key));
    hn::Store(key, key_tag, &keys[lane]);
    least = hn::Min(least, key);
    lanes = hn::Add(lanes, hn::Set(key_tag, static_cast<std::int32_t>(hn::Lanes(tag))));
  }
  return hn::GetLane(hn::MinOfLanes(key_tag, least));
}

void walk_box_tree(const BoxTree::Node* nodes, std::int32_t index, Ray& ray, RayHit& hit, BoxTree::Visit visit,
                   const void* items) {
  const BoxTree::Node& node = nodes[index];
  alignas(64) Keys keys;
  // As a distance, `no_key` is not a number, so it fails this test too.
  for (std::int32_t key = write_keys(node, ray, keys); std::bit_cast<float>(key & ~lane_bits) <= ray.length;) {
    const std::int32_t child = node.child[static_cast<std::size_t>(key & lane_bits)];
    key = next_key(keys, node.lanes_used, key);
    if (child < 0) {
      visit(items, ~static_cast<std::uint32_t>(child), ray, hit);
    } else {
      walk_box_tree(nodes, child, ray, hit, visit, items);
    }
  }
}

}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(walk_box_tree);

void BoxTree::walk(const Node* nodes, Ray& ray, RayHit& hit, Visit visit, const void* items) {
  HWY_DYNAMIC_DISPATCH(walk_box_tree)(nodes, 0, ray, hit, visit, items);
}

}  // namespace knell
#endif
