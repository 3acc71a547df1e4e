// The inner loops over a level's points in the air: finding those near a place, and adding up their sound.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "acoustics/exchange.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "acoustics/level_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::acoustics::HWY_NAMESPACE {

using namespace dsp::HWY_NAMESPACE;

/// Lists the points whose squared distance is within `limit`, or `scale` times the fourth column. It reads whole
/// vectors.
size_t list_points_within(const std::array<const float*, 4>& columns, size_t first, size_t end, const Vec3& point,
                          float limit, float scale, AirGraph::Near* HWY_RESTRICT listed) {
  const auto [xs, ys, zs, radii_squared] = columns;
  const Floats from_x = splat(point.x), from_y = splat(point.y), from_z = splat(point.z);
  std::array<float, 64> sums;
  size_t found = 0;
  for (; first < end; first += sums.size()) {
    uint64_t bits = 0;
    for (size_t i = 0; i < std::min(sums.size(), end - first); i += lanes) {
      const Floats x = hn::Sub(from_x, load(xs + first + i)), y = hn::Sub(from_y, load(ys + first + i)),
                   z = hn::Sub(from_z, load(zs + first + i));
      const Floats sum = hn::Add(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(z, z));
      store(sum, sums.data() + i);
      const Floats reach = hn::Max(splat(limit), hn::Mul(load(radii_squared + first + i), splat(scale)));
      std::array<uint8_t, 8> bytes{};
      hn::StoreMaskBits(FloatTag{}, hn::Le(sum, reach), bytes.data());
      bits |= (bytes[0] | uint64_t{bytes[1]} << 8U) << i;
    }
    for (; bits != 0; bits &= bits - 1) {
      const auto i = static_cast<size_t>(std::countr_zero(bits));
      listed[found++] = {sums[i], static_cast<NodeId>(first + i)};
    }
  }
  return found;
}

/// Lists the nearest `count` in order. A sort would spend its time on branches that cannot be foreseen.
void put_nearest_first(std::span<AirGraph::Near> listed, size_t count) {
  // A key is a squared distance, whose bits sort as an integer's do, with the node in place of the lowest.
  constexpr uint32_t node_bits = max_nodes - 1;
  static_assert(std::has_single_bit(max_nodes));
  const hn::RebindToUnsigned<FloatTag> tag;
  alignas(64) std::array<uint32_t, max_nodes + lanes> keys;
  for (size_t i = 0; i < listed.size(); ++i)
    keys[i] = (std::bit_cast<uint32_t>(listed[i].distance_squared) & ~node_bits) | listed[i].node;
  hn::StoreU(hn::Set(tag, ~0U), tag, keys.data() + listed.size());
  // Counted from just above the last key, those that have been taken wrap round to the end.
  auto floor = hn::Zero(tag);
  for (AirGraph::Near& near : listed.first(count)) {
    auto least = hn::Set(tag, ~0U);
    for (size_t i = 0; i < listed.size(); i += lanes) least = hn::Min(least, hn::Sub(hn::Load(tag, &keys[i]), floor));
    floor = hn::Add(hn::MinOfLanes(tag, least), floor);
    const uint32_t key = hn::GetLane(floor);
    near = {std::bit_cast<float>(key & ~node_bits), static_cast<NodeId>(key & node_bits)};
    floor = hn::Add(floor, hn::Set(tag, 1));
  }
}

/// No multiply and add are fused, so that every processor gives the same sum.
void add_up_fluxes(std::span<const Exchange::Weight> weights, const Flux* field, Flux& sum) {
  for (size_t lane = 0; lane < sum.lanes.size(); lane += lanes) {
    Floats some = splat(0);
    for (const auto [cell, weight] : weights)
      some = hn::Add(some, hn::Mul(load(&field[cell].lanes[lane]), splat(weight)));
    store(some, &sum.lanes[lane]);
  }
}

}  // namespace knell::acoustics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell::acoustics {

HWY_EXPORT(list_points_within);
HWY_EXPORT(put_nearest_first);
HWY_EXPORT(add_up_fluxes);

Flux Exchange::gather(const Row& row, const Flux* field) const {
  Flux sum;
  HWY_DYNAMIC_DISPATCH(add_up_fluxes)({weights_.data() + row.begin, row.end - row.begin}, field, sum);
  return sum;
}

// For so few nodes, trying them all beats keeping a grid.
std::span<AirGraph::Near> AirGraph::within(Vec3 point, float radius, Kinds kinds, float own_radii) {
  std::size_t count = 0;
  const auto list = [&](const Range& range) {
    count += HWY_DYNAMIC_DISPATCH(list_points_within)({x_.data(), y_.data(), z_.data(), radii_squared_.data()},
                                                      range.first, range.end, point, std::min(squared(radius), 1e30F),
                                                      squared(own_radii), near_.data() + count);
  };
  if (kinds != Kinds::corners) list(cells_);
  if (kinds != Kinds::cells) list(corners_);
  return {near_.data(), count};
}

std::span<AirGraph::Near> AirGraph::nearest_of(std::span<Near> listed, std::size_t count) {
  count = std::min(count, listed.size());
  HWY_DYNAMIC_DISPATCH(put_nearest_first)(listed, count);
  return listed.first(count);
}

}  // namespace knell::acoustics
#endif
