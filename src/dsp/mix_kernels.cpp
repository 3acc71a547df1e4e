#include <algorithm>
#include <cmath>

#include "dsp/mix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/mix_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/one_pole-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::dsp::HWY_NAMESPACE {

/// The samples stay in registers from the filter to the last route.
template <class Filter>
HWY_INLINE void mix_through(Filter&& filter, const float* in, float level, std::span<const Route> routes) {
  for (size_t at = 0; at < quantum; at += stretch_frames) {
    Stretch stretch;
    HWY_UNROLL(16)
    for (size_t k = 0; k < stretch_vectors; ++k) stretch[k] = load(in + at + k * lanes);
    filter(stretch, at);
    for (const Route& route : routes) {
      Ramp gain{route.gain.from * level, route.gain.to * level, quantum, at};
      float* out = route.out + at;
      HWY_UNROLL(16)
      for (size_t k = 0; k < stretch_vectors; ++k)
        store(hn::MulAdd(stretch[k], gain.next(), load(out + k * lanes)), out + k * lanes);
    }
  }
}

template <bool Shelved, class LowPass>
HWY_INLINE void mix_filtered(LowPass low_pass, const float* in, const Strip& strip) {
  const float gain = low_pass.gain_left(), level = Shelved ? 1 : gain;
  const Slope low = strip.shelf.low, high = strip.shelf.high;
  Floats state = splat(*strip.state / gain);
  const auto filter = [&](Stretch& stretch, size_t at) HWY_ATTR {
    low_pass.run(stretch, state);
    if constexpr (Shelved) {
      Ramp filtered{(low.from - high.from) * gain, (low.to - high.to) * gain, quantum, at};
      Ramp whole{high.from, high.to, quantum, at};
      HWY_UNROLL(16)
      for (size_t k = 0; k < stretch_vectors; ++k)
        stretch[k] = hn::MulAdd(load(in + at + k * lanes), whole.next(), hn::Mul(stretch[k], filtered.next()));
    }
    if (strip.filtered == nullptr) return;
    HWY_UNROLL(16)
    for (size_t k = 0; k < stretch_vectors; ++k)
      store(hn::Mul(stretch[k], splat(level)), strip.filtered + at + k * lanes);
  };
  mix_through(filter, in, level, strip.routes.subspan(strip.unfiltered));
  *strip.state = hn::GetLane(state) * gain;
}

template <bool Shelved>
HWY_INLINE void mix_filtered(const float* in, const Strip& strip) {
  const auto [from, to] = strip.shelf.pole;
  // Holding the pole is cheaper, and while it moves this little the error stays 60 dB down.
  if (std::abs(to - from) < 2e-3F * (1 - to))
    mix_filtered<Shelved>(HeldLowPass{to}, in, strip);
  else
    mix_filtered<Shelved>(GlidingLowPass{from, to}, in, strip);
}

void mix(const float* in, std::span<const Route> routes) {
  mix_through([](Stretch& /*stretch*/, size_t /*at*/) HWY_ATTR {}, in, 1, routes);
}

void mix_strips(std::span<const Strip> strips) {
  alignas(64) float dulled[quantum];
  for (const Strip& strip : strips) {
    if (strip.is_clear()) {
      mix(strip.in, strip.routes);
      continue;
    }
    if (strip.air != nullptr) strip.air->process(strip.in, strip.air_variance, dulled);
    const float* in = strip.air != nullptr ? dulled : strip.in;
    if (strip.unfiltered > 0) mix(in, strip.routes.first(strip.unfiltered));
    if (strip.shelf.is_low_pass())
      mix_filtered<false>(in, strip);
    else
      mix_filtered<true>(in, strip);
  }
}

void scale(const float* in, float from, float to, float* out) {
  Ramp gain{from, to, quantum};
  for (size_t i = 0; i < quantum; i += lanes) store(hn::Mul(load(in + i), gain.next()), out + i);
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
HWY_EXPORT(mix_strips);
HWY_EXPORT(measure);
HWY_EXPORT(sanitize);
HWY_EXPORT(target);

void mix(const float* in, const Route& route) { HWY_DYNAMIC_DISPATCH(mix)(in, {&route, 1}); }

void mix_strips(std::span<const Strip> strips) { HWY_DYNAMIC_DISPATCH(mix_strips)(strips); }

void scale(const float* in, Slope gain, float* out) { HWY_DYNAMIC_DISPATCH(scale)(in, gain.from, gain.to, out); }

Loudness measure(std::span<const float> samples) {
  return HWY_DYNAMIC_DISPATCH(measure)(samples.data(), samples.size());
}

void sanitize(std::span<float> samples) { HWY_DYNAMIC_DISPATCH(sanitize)(samples.data(), samples.size()); }

std::int64_t running_target() { return HWY_DYNAMIC_DISPATCH(target)(); }

}  // namespace knell::dsp
#endif
