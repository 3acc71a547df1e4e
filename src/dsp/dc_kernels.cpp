#include <numbers>
#include <numeric>

#include "dsp/dc.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/dc_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/one_pole-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::dsp::HWY_NAMESPACE {

float sum_samples(const float* samples, size_t count) {
  const size_t whole = count - count % lanes;
  Floats sums = splat(0);
  for (size_t i = 0; i < whole; i += lanes) sums = hn::Add(sums, load(samples + i));
  return std::accumulate(samples + whole, samples + count, hn::GetLane(hn::SumOfLanes(FloatTag{}, sums)));
}

float subtract_low_pass(const float* in, float pole, float last, float* out) {
  const HeldLowPass low_pass{pole};
  Floats state = splat(last / low_pass.gain_left());
  for (size_t at = 0; at < quantum; at += stretch_frames) {
    Stretch low;
    HWY_UNROLL(16)
    for (size_t k = 0; k < stretch_vectors; ++k) low[k] = load(in + at + k * lanes);
    low_pass.run(low, state);
    HWY_UNROLL(16)
    for (size_t k = 0; k < stretch_vectors; ++k)
      store(hn::NegMulAdd(low[k], splat(low_pass.gain_left()), load(in + at + k * lanes)), out + at + k * lanes);
  }
  return hn::GetLane(state) * low_pass.gain_left();
}

}  // namespace knell::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell::dsp {

HWY_EXPORT(sum_samples);
HWY_EXPORT(subtract_low_pass);

float sum(std::span<const float> samples) { return HWY_DYNAMIC_DISPATCH(sum_samples)(samples.data(), samples.size()); }

void DcBlocker::process(const float* in, int rate, float* out) {
  constexpr float corner_hz = 8;
  const float pole = 1 - 2 * std::numbers::pi_v<float> * corner_hz / static_cast<float>(rate);
  offset_ = HWY_DYNAMIC_DISPATCH(subtract_low_pass)(in, pole, offset_, out);
}

}  // namespace knell::dsp
#endif
