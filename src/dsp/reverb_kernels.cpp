#include "dsp/reverb_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/reverb_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/lanes-inl.h"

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

// A recursion is quickest across the lines, not along them. Interleaving by four, twice, turns lines into frames.
static_assert(reverb_lines == 4 * 4);

HWY_INLINE void lines_to_frames(const float* const* lines, float* HWY_RESTRICT fours, float* HWY_RESTRICT frames) {
  const auto weave = [](const float* a, const float* b, const float* c, const float* d, size_t count,
                        float* out) HWY_ATTR {
    for (size_t i = 0; i < count; i += lanes)
      hn::StoreInterleaved4(load(a + i), load(b + i), load(c + i), load(d + i), FloatTag{}, out + 4 * i);
  };
  constexpr size_t four = 4 * quantum;
  for (size_t k = 0; k < 4; ++k) weave(lines[k], lines[k + 4], lines[k + 8], lines[k + 12], quantum, fours + k * four);
  weave(fours, fours + four, fours + 2 * four, fours + 3 * four, four, frames);
}

HWY_INLINE void frames_to_lines(const float* HWY_RESTRICT frames, float* HWY_RESTRICT fours, Block* lines) {
  const auto part = [](const float* in, size_t count, float* a, float* b, float* c, float* d) HWY_ATTR {
    for (size_t i = 0; i < count; i += lanes) {
      Floats first, second, third, fourth;
      hn::LoadInterleaved4(FloatTag{}, in + 4 * i, first, second, third, fourth);
      store(first, a + i);
      store(second, b + i);
      store(third, c + i);
      store(fourth, d + i);
    }
  };
  constexpr size_t four = 4 * quantum;
  part(frames, four, fours, fours + four, fours + 2 * four, fours + 3 * four);
  for (size_t k = 0; k < 4; ++k)
    part(fours + k * four, quantum, lines[k].data(), lines[k + 4].data(), lines[k + 8].data(), lines[k + 12].data());
}

void absorb(const float* const* lines, const ReverbTuning::PerLine& gain_before, const ReverbTuning& tuning,
            ShelfStates& states, Block* rows) {
  alignas(64) float fours[reverb_lines * quantum], frames[reverb_lines * quantum];
  lines_to_frames(lines, fours, frames);
  for (size_t line = 0; line < reverb_lines; line += lanes) {
    Floats gain = load(&gain_before[line]), held[reverb_shelves];
    const Floats slope = hn::Mul(hn::Sub(load(&tuning.gain[line]), gain), splat(1.0F / quantum));
    HWY_UNROLL(16)
    for (size_t i = 0; i < reverb_shelves; ++i) held[i] = load(&states[i][line]);
    for (size_t at = line; at < reverb_lines * quantum; at += reverb_lines, gain = hn::Add(gain, slope)) {
      Floats value = hn::Mul(load(frames + at), gain);
      HWY_UNROLL(16)
      for (size_t i = 0; i < reverb_shelves; ++i) {
        const Floats fed = hn::Mul(value, load(&tuning.shelves[i].feed[line]));
        value = hn::Add(value, held[i]);
        held[i] = hn::MulAdd(held[i], load(&tuning.shelves[i].pole[line]), fed);
      }
      store(value, frames + at);
    }
    HWY_UNROLL(16)
    for (size_t i = 0; i < reverb_shelves; ++i) store(held[i], &states[i][line]);
  }
  frames_to_lines(frames, fours, rows);
}

void scatter(Block* rows, const float* input, float* const* next) {
  // A bent function's signs: the input reaches every row of the matrix equally.
  constexpr unsigned inverted = 0x7888;
  for (size_t i = 0; i < quantum; i += lanes) {
    Floats mixed[reverb_lines];
    HWY_UNROLL(16)
    for (size_t row = 0; row < reverb_lines; ++row) mixed[row] = hn::Mul(load(rows[row].data() + i), splat(0.25F));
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
