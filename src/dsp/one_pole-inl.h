// Included once for each instruction set, hence a toggling guard.
#if defined(KNELL_DSP_ONE_POLE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_DSP_ONE_POLE_INL_H_
#undef KNELL_DSP_ONE_POLE_INL_H_
#else
#define KNELL_DSP_ONE_POLE_INL_H_
#endif

#include "dsp/block.hpp"
#include "dsp/lanes-inl.h"

// y[n] = (1 - pole) · x[n] + pole · y[n-1], a vector at a time, as a Sklansky scan: each stage joins pairs of groups of
// 2^stage lanes, by adding the last lane of the first group to every lane of the second.

HWY_BEFORE_NAMESPACE();
namespace knell::dsp::HWY_NAMESPACE {

inline constexpr int scan_stages = lanes == 16 ? 4 : lanes == 8 ? 3 : lanes == 4 ? 2 : lanes == 2 ? 1 : 0;

HWY_INLINE Floats pick_lanes(Floats values, Ints from) {
  return hn::TableLookupLanes(values, hn::IndicesFromVec(FloatTag{}, from));
}

/// Each pair of groups takes the last lane of its first.
template <class Vector>
HWY_INLINE Vector earlier_lanes(Vector values, int stage) {
  // Shuffles within 128 bits are the quickest.
  if constexpr (sizeof(Vector) >= 16) {
    if (stage == 0) return hn::DupEven(values);
    if (stage == 1) return hn::Broadcast<1>(values);
  }
  const Ints pair = hn::And(lane_numbers(), hn::Set(IntTag{}, -(2 << stage)));
  return pick_lanes(values, hn::Add(pair, hn::Set(IntTag{}, (1 << stage) - 1)));
}

/// The second group of each pair.
HWY_INLINE auto has_earlier_lane(int stage) {
  return hn::RebindMask(FloatTag{}, hn::TestBit(lane_numbers(), hn::Set(IntTag{}, 1 << stage)));
}

/// A stage's weights, from pole^(lane + 1).
HWY_INLINE Floats scan_weights(Floats powers, int stage) {
  const Ints within_group = hn::And(lane_numbers(), hn::Set(IntTag{}, (1 << stage) - 1));
  return hn::IfThenElseZero(has_earlier_lane(stage), pick_lanes(powers, within_group));
}

HWY_INLINE Floats last_lane(Floats values) {
  return pick_lanes(values, hn::Set(IntTag{}, static_cast<int32_t>(lanes - 1)));
}

/// Each stage of a scan waits on the one before, so as many vectors as the registers hold go side by side.
inline constexpr size_t stretch_vectors = 8, stretch_frames = stretch_vectors * lanes;
using Stretch = Floats[stretch_vectors];

/// A low-pass whose pole stays put. `state` holds the last output in every lane.
class HeldLowPass {
 public:
  HWY_INLINE explicit HeldLowPass(float pole) : gain_(1 - pole), powers_(splat(pole)), whole_power_(powers_) {
    HWY_UNROLL(16)
    for (int stage = 0; stage < scan_stages; ++stage, whole_power_ = hn::Mul(whole_power_, whole_power_)) {
      weights_[stage] = hn::IfThenElseZero(has_earlier_lane(stage), powers_);
      powers_ = hn::IfThenElse(has_earlier_lane(stage), hn::Mul(powers_, whole_power_), powers_);
    }
  }

  HWY_INLINE float gain_left() const { return gain_; }
  /// Leaves the factor `gain_left()` to the caller, who has a gain to apply anyway.
  HWY_INLINE void run(Stretch& stretch, Floats& state) const {
    HWY_UNROLL(16)
    for (int stage = 0; stage < scan_stages; ++stage) {
      HWY_UNROLL(16)
      for (Floats& sum : stretch) sum = hn::MulAdd(earlier_lanes(sum, stage), weights_[stage], sum);
    }
    HWY_UNROLL(16)
    for (Floats& sum : stretch) {
      // The state is not taken from the output, so that each vector waits on the last for one operation only.
      const Floats last = last_lane(sum);
      sum = hn::MulAdd(powers_, state, sum);
      state = hn::MulAdd(whole_power_, state, last);
    }
  }

 private:
  float gain_;
  Floats weights_[scan_stages + 1];
  Floats powers_;       // pole^(lane + 1)
  Floats whole_power_;  // pole^lanes
};

/// A low-pass whose pole moves evenly over a quantum.
class GlidingLowPass {
 public:
  HWY_INLINE GlidingLowPass(float from, float to) : pole_(from, to, quantum) {}

  HWY_INLINE static float gain_left() { return 1; }
  HWY_INLINE void run(Stretch& stretch, Floats& state) {
    HWY_UNROLL(16)
    for (Floats& sum : stretch) {
      Floats poles = pole_.next();
      sum = hn::NegMulAdd(poles, sum, sum);
      HWY_UNROLL(16)
      for (int stage = 0; stage < scan_stages; ++stage) {
        const auto reaches = has_earlier_lane(stage);
        sum = hn::MulAdd(earlier_lanes(sum, stage), hn::IfThenElseZero(reaches, poles), sum);
        poles = hn::IfThenElse(reaches, hn::Mul(poles, earlier_lanes(poles, stage)), poles);
      }
      sum = hn::MulAdd(poles, state, sum);
      state = last_lane(sum);
    }
  }

 private:
  Ramp pole_;
};

}  // namespace knell::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
