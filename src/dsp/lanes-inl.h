// Included once for each instruction set, hence a toggling guard.
#if defined(KNELL_DSP_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_DSP_LANES_INL_H_
#undef KNELL_DSP_LANES_INL_H_
#else
#define KNELL_DSP_LANES_INL_H_
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace knell::dsp::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using LaneIndices = decltype(hn::IndicesFromVec(FloatTag{}, Ints{}));

inline constexpr size_t lanes = hn::MaxLanes(FloatTag{});

alignas(64) inline constexpr float counting_floats[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
alignas(64) inline constexpr int32_t counting_ints[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

HWY_INLINE Floats splat(float value) { return hn::Set(FloatTag{}, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(FloatTag{}, from); }
HWY_INLINE void store(Floats values, float* to) { hn::StoreU(values, FloatTag{}, to); }
/// 0, 1, 2… from a table, since Highway's Iota is built afresh in memory at each use.
HWY_INLINE Ints lane_numbers() { return hn::Load(IntTag{}, counting_ints); }

/// A value that moves evenly from `from` to `to` over `frames` samples, a vector at a time from sample `first`.
class Ramp {
 public:
  HWY_INLINE Ramp(float from, float to, size_t frames, size_t first = 0) {
    const float slope = (to - from) * (1 / static_cast<float>(frames));
    value_ = hn::MulAdd(load(counting_floats), splat(slope),
                        splat(first == 0 ? from : from + slope * static_cast<float>(first)));
    step_ = splat(slope * lanes);
  }
  /// Each lane on its own.
  HWY_INLINE Ramp(Floats first, Floats step) : value_(first), step_(step) {}
  HWY_INLINE Floats next() {
    const Floats now = value_;
    value_ = hn::Add(value_, step_);
    return now;
  }

 private:
  Floats value_, step_;
};

}  // namespace knell::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
