#include <algorithm>
#include <cmath>

#include "dsp/mix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/mix_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/one_pole-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::dsp::HWY_NAMESPACE {

void mix(const float* HWY_RESTRICT in, const Route* routes, size_t count) {
  for (const Route* route = routes; route != routes + count; ++route) {
    float* HWY_RESTRICT out = route->out;
    Ramp gain{route->gain.from, route->gain.to, quantum};
    KNELL_UNROLL
    for (size_t i = 0; i < quantum; i += lanes) store(hn::MulAdd(load(in + i), gain.next(), load(out + i)), out + i);
  }
}

void scale(const float* in, float from, float to, float* out) {
  Ramp gain{from, to, quantum};
  for (size_t i = 0; i < quantum; i += lanes) store(hn::Mul(load(in + i), gain.next()), out + i);
}

float low_pass(const float* in, float from, float to, float state, float* out) {
  // Holding the pole is cheaper, and while it moves this little the error stays 60 dB down.
  if (std::abs(to - from) < 2e-3F * (1 - to)) {
    HeldPole filter{to, state};
    filter.run(in, 1 - to, 0, out);
    return filter.state();
  }
  Ramp pole{from, to, quantum};
  Floats last = splat(state);
  for (size_t i = 0; i < quantum; i += lanes) {
    const Floats poles = pole.next(), values = load(in + i);
    store(gliding_pole(hn::NegMulAdd(poles, values, values), poles, last), out + i);
  }
  return hn::GetLane(last);
}

Loudness measure(const float* samples, size_t count) {
  Floats peak = splat(0), energy = splat(0);
  float tail[lanes] = {};
  const size_t whole = count - count % lanes;
  std::copy(samples + whole, samples + count, tail);
  for (size_t i = 0; i < count; i += lanes) {
    const Floats values = load(i < whole ? samples + i : tail);
    peak = hn::Max(peak, hn::Abs(values));
    energy = hn::MulAdd(values, values, energy);
  }
  return {hn::GetLane(hn::MaxOfLanes(FloatTag{}, peak)), hn::GetLane(hn::SumOfLanes(FloatTag{}, energy))};
}

void sanitize(float* samples, size_t count) {
  float tail[lanes] = {};
  const size_t whole = count - count % lanes;
  std::copy(samples + whole, samples + count, tail);
  for (size_t i = 0; i < count; i += lanes) {
    float* at = i < whole ? samples + i : tail;
    const Floats finite = hn::IfThenElseZero(hn::IsFinite(load(at)), load(at));
    store(hn::Clamp(finite, splat(-largest_sample), splat(largest_sample)), at);
  }
  std::copy_n(tail, count - whole, samples + whole);
}

int64_t target() { return HWY_TARGET; }

}  // namespace knell::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "dsp/instruction_set.hpp"

namespace knell::dsp {

HWY_EXPORT(mix);
HWY_EXPORT(scale);
HWY_EXPORT(low_pass);
HWY_EXPORT(measure);
HWY_EXPORT(sanitize);
HWY_EXPORT(target);

void mix(const float* in, std::span<const Route> routes) {
  HWY_DYNAMIC_DISPATCH(mix)(in, routes.data(), routes.size());
}

void scale(const float* in, Slope gain, float* out) { HWY_DYNAMIC_DISPATCH(scale)(in, gain.from, gain.to, out); }

void low_pass(const float* in, Slope pole, float& state, float* out) {
  state = HWY_DYNAMIC_DISPATCH(low_pass)(in, pole.from, pole.to, state, out);
}

Loudness measure(std::span<const float> samples) {
  return HWY_DYNAMIC_DISPATCH(measure)(samples.data(), samples.size());
}

void sanitize(std::span<float> samples) { HWY_DYNAMIC_DISPATCH(sanitize)(samples.data(), samples.size()); }

std::int64_t running_target() { return HWY_DYNAMIC_DISPATCH(target)(); }

}  // namespace knell::dsp
#endif
