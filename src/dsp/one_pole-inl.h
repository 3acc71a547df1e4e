// Included once for each instruction set, hence a toggling guard.
#if defined(KNELL_DSP_ONE_POLE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_DSP_ONE_POLE_INL_H_
#undef KNELL_DSP_ONE_POLE_INL_H_
#else
#define KNELL_DSP_ONE_POLE_INL_H_
#endif

#include "dsp/block.hpp"
#include "dsp/lanes-inl.h"

// y[n] = (1 - pole) · x[n] + pole · y[n-1], a vector at a time: each stage of a scan doubles how far back a lane sums.

HWY_BEFORE_NAMESPACE();
namespace knell::dsp::HWY_NAMESPACE {

inline constexpr int scan_stages = lanes == 16 ? 4 : lanes == 8 ? 3 : lanes == 4 ? 2 : lanes == 2 ? 1 : 0;

/// Each lane takes the one 2^stage before it. The first lanes, which have none, take lane 0.
HWY_INLINE Floats earlier_lanes(Floats values, int stage) {
  const Ints from = hn::Max(hn::Sub(lane_numbers(), hn::Set(IntTag{}, 1 << stage)), hn::Zero(IntTag{}));
  return hn::TableLookupLanes(values, hn::IndicesFromVec(FloatTag{}, from));
}

HWY_INLINE auto has_earlier_lane(int stage) {
  return hn::Ge(load(counting_floats), splat(static_cast<float>(1 << stage)));
}

HWY_INLINE Floats last_lane(Floats values) {
  return hn::TableLookupLanes(values,
                              hn::IndicesFromVec(FloatTag{}, hn::Set(IntTag{}, static_cast<int32_t>(lanes - 1))));
}

/// Each stage of a scan waits on the one before, so as many vectors as the registers hold go side by side.
inline constexpr size_t stretch_vectors = 8, stretch_frames = stretch_vectors * lanes;
using Stretch = Floats[stretch_vectors];

/// A low-pass whose pole stays put. `state` holds the last output in every lane.
class HeldLowPass {
 public:
  HWY_INLINE explicit HeldLowPass(float pole) : gain_(splat(1 - pole)), carry_weights_(splat(pole)) {
    weights_[0] = splat(pole);
    HWY_UNROLL(16)
    for (int stage = 0; stage < scan_stages; ++stage) {
      const Floats power = weights_[stage];
      const auto bit_set = hn::RebindMask(FloatTag{}, hn::TestBit(lane_numbers(), hn::Set(IntTag{}, 1 << stage)));
      carry_weights_ = hn::IfThenElse(bit_set, hn::Mul(carry_weights_, power), carry_weights_);
      weights_[stage] = hn::IfThenElseZero(has_earlier_lane(stage), power);
      weights_[stage + 1] = hn::Mul(power, power);
    }
  }

  HWY_INLINE void run(Stretch& stretch, Floats& state) const {
    HWY_UNROLL(16)
    for (Floats& sum : stretch) sum = hn::Mul(sum, gain_);
    HWY_UNROLL(16)
    for (int stage = 0; stage < scan_stages; ++stage) {
      HWY_UNROLL(16)
      for (Floats& sum : stretch) sum = hn::MulAdd(earlier_lanes(sum, stage), weights_[stage], sum);
    }
    HWY_UNROLL(16)
    for (Floats& sum : stretch) {
      // The state is not taken from the output, so that each vector waits on the last for one operation only.
      const Floats last = last_lane(sum);
      sum = hn::MulAdd(carry_weights_, state, sum);
      state = hn::MulAdd(weights_[scan_stages], state, last);
    }
  }

 private:
  Floats gain_;
  Floats weights_[scan_stages + 1];  // pole^(2^stage)
  Floats carry_weights_;             // pole^(lane + 1)
};

/// A low-pass whose pole moves evenly over a quantum.
class GlidingLowPass {
 public:
  HWY_INLINE GlidingLowPass(float from, float to) : pole_(from, to, quantum) {}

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
