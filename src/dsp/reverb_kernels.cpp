#include "dsp/reverb_kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/reverb_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::dsp::HWY_NAMESPACE {

void diffuse(const float* in, float amount, float* history, size_t delay, float* out) {
  for (size_t i = 0; i < quantum; i += lanes) {
    const Floats delayed = load(history + i);
    const Floats stored = hn::MulAdd(delayed, splat(amount), load(in + i));
    store(stored, history + delay + i);
    store(hn::NegMulAdd(stored, splat(amount), delayed), out + i);
  }
}

// A recursion is quickest across the lines, not along them.
void absorb(const float* const* lines, const ReverbTuning::PerLine& gain_before, const ReverbTuning& tuning,
            ShelfStates& states, Block* rows) {
  for (size_t line = 0; line < reverb_lines; line += lanes) {
    const float* in[lanes];
    std::copy_n(lines + line, lanes, in);
    // The quarter is what makes the Hadamard matrix that follows keep the energy.
    Floats gain = hn::Mul(load(&gain_before[line]), splat(0.25F)), held[reverb_shelves];
    const Floats slope = hn::Mul(hn::MulSub(load(&tuning.gain[line]), splat(0.25F), gain), splat(4.0F / quantum));
    HWY_UNROLL(16)
    for (size_t i = 0; i < reverb_shelves; ++i) held[i] = load(&states[i][line]);
    for (size_t at = 0; at < quantum; at += 4, gain = hn::Add(gain, slope)) {
      FourFrames frames;
      load_across([&](size_t lane) HWY_ATTR { return in[lane] + at; }, frames);
      HWY_UNROLL(16)
      for (size_t i = 0; i < reverb_shelves; ++i) {
        const Floats feed = load(&tuning.shelves[i].feed[line]), pole = load(&tuning.shelves[i].pole[line]);
        HWY_UNROLL(4)
        for (Floats& value : frames) {
          const Floats before = held[i];
          held[i] = hn::MulAdd(before, pole, value);
          value = hn::MulAdd(before, feed, value);
        }
      }
      HWY_UNROLL(4)
      for (Floats& value : frames) value = hn::Mul(value, gain);
      store_across(frames, [&](size_t lane) HWY_ATTR { return rows[line + lane].data() + at; });
    }
    HWY_UNROLL(16)
    for (size_t i = 0; i < reverb_shelves; ++i) store(held[i], &states[i][line]);
  }
}

void scatter(Block* rows, const float* input, float* const* next) {
  // The first echoes interfere, which colours the bass by several decibels. Of all patterns of signs, this one leaves
  // the octaves of `reverb_outputs` flattest at 44.1 and 48 kHz.
  constexpr unsigned inverted = 0x6cad;
  for (size_t i = 0; i < quantum; i += lanes) {
    Floats mixed[reverb_lines];
    HWY_UNROLL(16)
    for (size_t row = 0; row < reverb_lines; ++row) mixed[row] = load(rows[row].data() + i);
    HWY_UNROLL(16)
    for (size_t stage = 0; stage < 4; ++stage) {
      HWY_UNROLL(16)
      for (size_t row = 0; row < reverb_lines; ++row) {
        const size_t other = row | (size_t{1} << stage);
        if (other == row) continue;
        const Floats sum = hn::Add(mixed[row], mixed[other]);
        mixed[other] = hn::Sub(mixed[row], mixed[other]);
        mixed[row] = sum;
      }
    }
    const Floats fresh = load(input + i);
    HWY_UNROLL(16)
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

void diffuse(const float* in, float amount, float* history, std::size_t delay, float* out) {
  HWY_DYNAMIC_DISPATCH(diffuse)(in, amount, history, delay, out);
}

void absorb(const float* const* lines, const ReverbTuning::PerLine& gain_before, const ReverbTuning& tuning,
            ShelfStates& states, Block* rows) {
  HWY_DYNAMIC_DISPATCH(absorb)(lines, gain_before, tuning, states, rows);
}

void scatter(Block* rows, const float* input, float* const* next) { HWY_DYNAMIC_DISPATCH(scatter)(rows, input, next); }

}  // namespace knell::dsp
#endif
