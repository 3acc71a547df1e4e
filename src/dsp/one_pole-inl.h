// Included once for each instruction set, hence a toggling guard.
#if defined(KNELL_DSP_ONE_POLE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_DSP_ONE_POLE_INL_H_
#undef KNELL_DSP_ONE_POLE_INL_H_
#else
#define KNELL_DSP_ONE_POLE_INL_H_
#endif

#include "dsp/block.hpp"
#include "dsp/lanes-inl.h"

// y[n] = x[n] + pole · y[n-1], a vector of n at a time: each stage of a scan doubles how far back a lane has summed.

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

/// The recursion with a pole that stays put.
class HeldPole {
 public:
  HWY_INLINE HeldPole(float pole, float state) : carry_weights_(splat(pole)), state_(splat(state)) {
    Floats power = splat(pole);
    KNELL_UNROLL
    for (int stage = 0; stage < scan_stages; ++stage) {
      weights_[stage] = hn::IfThenElseZero(has_earlier_lane(stage), power);
      const auto bit_set = hn::RebindMask(FloatTag{}, hn::TestBit(lane_numbers(), hn::Set(IntTag{}, 1 << stage)));
      carry_weights_ = hn::IfThenElse(bit_set, hn::Mul(carry_weights_, power), carry_weights_);
      power = hn::Mul(power, power);
    }
    weights_[scan_stages] = power;
  }

  /// One quantum of `gain` · `in` through the recursion, plus `direct` · `in`. `in` may be `out`.
  HWY_INLINE void run(const float* in, float gain, float direct, float* out) {
    // Each stage of a scan waits on the one before, so as many scans as the registers hold go side by side.
    constexpr size_t together = lanes == 16 ? 8 : 4;
    for (size_t i = 0; i < quantum; i += together * lanes) {
      Floats sums[together];
      KNELL_UNROLL
      for (size_t k = 0; k < together; ++k) sums[k] = hn::Mul(load(in + i + k * lanes), splat(gain));
      KNELL_UNROLL
      for (int stage = 0; stage < scan_stages; ++stage) {
        KNELL_UNROLL
        for (Floats& sum : sums) sum = hn::MulAdd(earlier_lanes(sum, stage), weights_[stage], sum);
      }
      KNELL_UNROLL
      for (size_t k = 0; k < together; ++k) {
        // The state is not taken from the output, so that each vector waits on the last for one operation only.
        const Floats filtered = hn::MulAdd(carry_weights_, state_, sums[k]);
        state_ = hn::MulAdd(weights_[scan_stages], state_, last_lane(sums[k]));
        const size_t at = i + k * lanes;
        store(direct == 0 ? filtered : hn::MulAdd(load(in + at), splat(direct), filtered), out + at);
      }
    }
  }

  HWY_INLINE float state() const { return hn::GetLane(state_); }

 private:
  Floats weights_[scan_stages + 1];  // pole^(2^stage)
  Floats carry_weights_;             // pole^(lane + 1)
  Floats state_;
};

/// The recursion with a pole for each lane. `state` holds the last output in every lane.
HWY_INLINE Floats gliding_pole(Floats values, Floats poles, Floats& state) {
  KNELL_UNROLL
  for (int stage = 0; stage < scan_stages; ++stage) {
    const auto reaches = has_earlier_lane(stage);
    values = hn::MulAdd(earlier_lanes(values, stage), hn::IfThenElseZero(reaches, poles), values);
    poles = hn::IfThenElse(reaches, hn::Mul(poles, earlier_lanes(poles, stage)), poles);
  }
  values = hn::MulAdd(poles, state, values);
  state = last_lane(values);
  return values;
}

}  // namespace knell::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
