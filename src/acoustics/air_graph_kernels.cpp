#include <array>
#include <cstdint>

#include "acoustics/air_graph.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "acoustics/air_graph_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::acoustics::HWY_NAMESPACE {

using namespace dsp::HWY_NAMESPACE;

/// Writes every point's squared distance, and lists those for which it is within `limit`, or `scale` times the fourth
/// column. It reads and writes whole vectors.
size_t list_points_within(const std::array<const float*, 4>& columns, size_t first, size_t end, const Vec3& point,
                          float limit, float scale, float* HWY_RESTRICT distances_squared,
                          int32_t* HWY_RESTRICT listed) {
  const IntTag tag;
  size_t found = 0;
  for (size_t i = first; i < end; i += lanes) {
    const Floats x = hn::Sub(load(columns[0] + i), splat(point.x)), y = hn::Sub(load(columns[1] + i), splat(point.y)),
                 z = hn::Sub(load(columns[2] + i), splat(point.z));
    const Floats sum = hn::Add(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(z, z));
    store(sum, distances_squared + i);
    const Ints indices = hn::Add(lane_numbers(), hn::Set(tag, static_cast<int32_t>(i)));
    const auto is_within = hn::Le(sum, hn::Max(splat(limit), hn::Mul(load(columns[3] + i), splat(scale))));
    hn::StoreU(hn::Compress(indices, hn::RebindMask(tag, is_within)), tag, listed + found);
    found += hn::CountTrue(FloatTag{}, is_within);
  }
  return found;
}

}  // namespace knell::acoustics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell::acoustics {

HWY_EXPORT(list_points_within);

// For so few nodes, trying them all beats keeping a grid.
std::span<AirGraph::Near> AirGraph::within(Vec3 point, float radius, Kinds kinds, float own_radii) {
  std::array<float, max_nodes> distances_squared;
  std::array<std::int32_t, max_nodes> listed;
  std::size_t count = 0;
  const auto list = [&](const Range& range) {
    count += HWY_DYNAMIC_DISPATCH(list_points_within)(
        {x_.data(), y_.data(), z_.data(), radii_squared_.data()}, range.first, range.end, point,
        std::min(squared(radius), 1e30F), squared(own_radii), distances_squared.data(), listed.data() + count);
  };
  if (kinds != Kinds::corners) list(cells_);
  if (kinds != Kinds::cells) list(corners_);
  for (std::size_t i = 0; i < count; ++i) near_[i] = {distances_squared[listed[i]], static_cast<NodeId>(listed[i])};
  return {near_.data(), count};
}

}  // namespace knell::acoustics
#endif
