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

/// Writes every point's squared distance, and lists those that are within `limit`. It reads and writes whole vectors.
size_t list_points_within(const std::array<const float*, 3>& axes, size_t count, const Vec3& point, float limit,
                          float* HWY_RESTRICT distances_squared, int32_t* HWY_RESTRICT listed) {
  const IntTag tag;
  size_t found = 0;
  for (size_t i = 0; i < count; i += lanes) {
    const Floats x = hn::Sub(load(axes[0] + i), splat(point.x)), y = hn::Sub(load(axes[1] + i), splat(point.y)),
                 z = hn::Sub(load(axes[2] + i), splat(point.z));
    const Floats sum = hn::Add(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(z, z));
    store(sum, distances_squared + i);
    const Ints indices = hn::Add(lane_numbers(), hn::Set(tag, static_cast<int32_t>(i)));
    const auto is_within = hn::And(hn::RebindMask(tag, hn::Le(sum, splat(limit))),
                                   hn::Lt(indices, hn::Set(tag, static_cast<int32_t>(count))));
    hn::StoreU(hn::Compress(indices, is_within), tag, listed + found);
    found += hn::CountTrue(tag, is_within);
  }
  return found;
}

}  // namespace knell::acoustics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell::acoustics {

HWY_EXPORT(list_points_within);

// For so few nodes, trying them all beats keeping a grid.
std::span<AirGraph::Near> AirGraph::within(Vec3 point, float radius) {
  std::array<float, capacity> distances_squared;
  std::array<std::int32_t, capacity> listed;
  const std::size_t count = HWY_DYNAMIC_DISPATCH(list_points_within)(
      {x_.data(), y_.data(), z_.data()}, size_, point, squared(radius), distances_squared.data(), listed.data());
  for (std::size_t i = 0; i < count; ++i) near_[i] = {distances_squared[listed[i]], static_cast<NodeId>(listed[i])};
  return {near_.data(), count};
}

}  // namespace knell::acoustics
#endif
