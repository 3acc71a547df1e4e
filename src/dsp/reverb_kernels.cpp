#include "dsp/reverb_kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/reverb_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/one_pole-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::dsp::HWY_NAMESPACE {

void diffuse(const float* in, float amount, float* history, size_t delay, float* out) {
  for (size_t i = 0; i < quantum; i += lanes) {
    const Floats delayed = load(history + i);
    const Floats stored = hn::MulAdd(delayed, splat(amount), load(in + i));
    store(stored, history + delay + i);
    store(hn::NegMulAdd(stored, splat(amount), delayed), out + i);
  }
  std::copy_n(history + quantum, delay, history);
}

void absorb(const float* in, float from, float to, const ReverbTuning::Shelf* shelves, float* states, float* out) {
  Ramp gain{from, to, quantum};
  for (size_t i = 0; i < quantum; i += lanes) store(hn::Mul(load(in + i), gain.next()), out + i);
  for (size_t stage = 0; stage < reverb_shelves; ++stage) {
    HeldPole pole{shelves[stage].pole, states[stage]};
    pole.run(out, shelves[stage].recursive, shelves[stage].direct, out);
    states[stage] = pole.state();
  }
}

void scatter(Block* rows, const float* input, float* const* next) {
  // A bent function's signs: the input reaches every row of the matrix equally.
  constexpr unsigned inverted = 0x7888;
  for (size_t i = 0; i < quantum; i += lanes) {
    Floats mixed[reverb_lines];
    KNELL_UNROLL
    for (size_t row = 0; row < reverb_lines; ++row) mixed[row] = hn::Mul(load(rows[row].data() + i), splat(0.25F));
    KNELL_UNROLL
    for (size_t stage = 0; stage < 4; ++stage) {
      KNELL_UNROLL
      for (size_t row = 0; row < reverb_lines; ++row) {
        const size_t other = row | (size_t{1} << stage);
        if (other == row) continue;
        const Floats sum = hn::Add(mixed[row], mixed[other]);
        mixed[other] = hn::Sub(mixed[row], mixed[other]);
        mixed[row] = sum;
      }
    }
    const Floats fresh = load(input + i);
    KNELL_UNROLL
    for (size_t row = 0; row < reverb_lines; ++row) {
      store(mixed[row], rows[row].data() + i);
      // Each row feeds another line, since a symmetric matrix makes echoes arrive in coinciding pairs.
      store((inverted >> row & 1U) != 0 ? hn::Sub(mixed[row], fresh) : hn::Add(mixed[row], fresh),
            next[(row * 7 + 3) % reverb_lines] + i);
    }
  }
}

}  // namespace knell::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell::dsp {

HWY_EXPORT(diffuse);
HWY_EXPORT(absorb);
HWY_EXPORT(scatter);

void diffuse(const float* in, float amount, std::span<float> history, float* out) {
  HWY_DYNAMIC_DISPATCH(diffuse)(in, amount, history.data(), history.size() - quantum, out);
}

void absorb(const float* in, Slope gain, const ReverbTuning::Shelf* shelves, float* states, float* out) {
  HWY_DYNAMIC_DISPATCH(absorb)(in, gain.from, gain.to, shelves, states, out);
}

void scatter(Block* rows, const float* input, float* const* next) { HWY_DYNAMIC_DISPATCH(scatter)(rows, input, next); }

}  // namespace knell::dsp
#endif
