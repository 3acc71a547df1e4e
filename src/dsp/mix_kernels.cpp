#include <algorithm>
#include <cmath>
#include <utility>

#include "dsp/mix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/mix_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/one_pole-inl.h"
#include "dsp/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::dsp::HWY_NAMESPACE {

HWY_INLINE void load_stretch(const float* in, Stretch& stretch) {
  HWY_UNROLL(16)
  for (size_t k = 0; k < stretch_vectors; ++k) stretch[k] = load(in + k * lanes);
}

/// Adds the stretch that starts `at` a frame, times `level`, to each route.
HWY_INLINE void mix_stretch(const Stretch& stretch, size_t at, float level, std::span<const Route> routes) {
  for (const Route& route : routes) {
    Ramp gain{route.gain.from * level, route.gain.to * level, quantum, at};
    float* out = route.out + at;
    HWY_UNROLL(16)
    for (size_t k = 0; k < stretch_vectors; ++k)
      store(hn::MulAdd(stretch[k], gain.next(), load(out + k * lanes)), out + k * lanes);
  }
}

/// The samples stay in registers from the filter to the last route.
template <bool Shelved, class LowPass>
HWY_INLINE void mix_filtered(LowPass low_pass, const float* in, const Strip& strip) {
  const float gain = low_pass.gain_left(), level = Shelved ? 1 : gain;
  const Slope low = strip.shelf.low, high = strip.shelf.high;
  const std::span routes = strip.routes.subspan(strip.unfiltered);
  float* const out = strip.filtered;
  Floats state = splat(*strip.state / gain);
  HWY_UNROLL(2)
  for (size_t at = 0; at < quantum; at += stretch_frames) {
    Stretch stretch;
    load_stretch(in + at, stretch);
    low_pass.run(stretch, state);
    if constexpr (Shelved) {
      Ramp filtered{(low.from - high.from) * gain, (low.to - high.to) * gain, quantum, at};
      Ramp whole{high.from, high.to, quantum, at};
      HWY_FENCE;  // Or g++ keeps the input, for which there are too few registers.
      HWY_UNROLL(16)
      for (size_t k = 0; k < stretch_vectors; ++k)
        stretch[k] = hn::MulAdd(load(in + at + k * lanes), whole.next(), hn::Mul(stretch[k], filtered.next()));
    }
    if (out != nullptr) {
      HWY_UNROLL(16)
      for (size_t k = 0; k < stretch_vectors; ++k)
        store(Shelved ? stretch[k] : hn::Mul(stretch[k], splat(level)), out + at + k * lanes);
    }
    mix_stretch(stretch, at, level, routes);
  }
  *strip.state = hn::GetLane(state) * gain;
}

/// Holding the pole is cheaper, and while it moves by less than this share of 1 - pole the error stays 60 dB down.
constexpr float held_pole = 2e-3F;

template <bool Shelved>
HWY_INLINE void mix_filtered(const float* in, const Strip& strip) {
  const auto [from, to] = strip.shelf.pole;
  if (std::abs(to - from) < held_pole * (1 - to))
    mix_filtered<Shelved>(HeldLowPass{to}, in, strip);
  else
    mix_filtered<Shelved>(GlidingLowPass{from, to}, in, strip);
}

void mix(const float* in, std::span<const Route> routes) {
  HWY_UNROLL(2)
  for (size_t at = 0; at < quantum; at += stretch_frames) {
    Stretch stretch;
    load_stretch(in + at, stretch);
    mix_stretch(stretch, at, 1, routes);
  }
}

/// The filter and the routes after it, along time.
HWY_NOINLINE void mix_alone(const float* in, const Strip& strip) {
  if (strip.shelf.is_low_pass())
    mix_filtered<false>(in, strip);
  else
    mix_filtered<true>(in, strip);
}

/// A `Slope` in each lane.
struct Slopes {
  Floats from, to;

  /// So many `frames` at a time.
  HWY_INLINE Ramp ramp(float frames = 1) const { return {from, hn::Mul(hn::Sub(to, from), splat(frames / quantum))}; }
  HWY_INLINE Slopes times(Floats gain) const { return {hn::Mul(from, gain), hn::Mul(to, gain)}; }
};

struct SlopePair {
  Slopes first, second;
};

/// Of each strip, the slope that `first_of` gives and the one that follows it in memory.
template <class FirstOf>
HWY_INLINE SlopePair slopes_across(const PannedStrip* strips, FirstOf first_of) {
  FourFrames values;
  load_across([&](size_t lane) HWY_ATTR { return &first_of(strips[lane]).from; }, values);
  return {{values[0], values[1]}, {values[2], values[3]}};
}

/// Filters a strip in each lane, which needs no scan. `filter(first, second)` does two frames in place, which halves
/// the chain of operations that wait on each other. It adds to `sums` if it `has_sums`, or else fills them.
template <class Filter>
HWY_INLINE void mix_across(const PannedStrip* strips, Ramp left, Ramp right, bool has_sums, float* sums,
                           Filter filter) {
  const float* before = has_sums ? sums : silence.data();
  const float* in[lanes];
  HWY_UNROLL(16)
  for (size_t lane = 0; lane < lanes; ++lane) in[lane] = strips[lane].in;
  for (size_t at = 0; at < quantum; at += 4) {
    FourFrames frames;
    load_across([&](size_t lane) HWY_ATTR { return in[lane] + at; }, frames);
    HWY_UNROLL(4)
    for (size_t k = 0; k < 4; ++k) {
      if (k % 2 == 0) filter(frames[k], frames[k + 1]);
      const size_t place = 2 * k * lanes;
      store(hn::MulAdd(frames[k], left.next(), load(before + place)), sums + place);
      store(hn::MulAdd(frames[k], right.next(), load(before + place + lanes)), sums + place + lanes);
    }
    sums += 8 * lanes;
    before = has_sums ? sums : before;
  }
}

HWY_NOINLINE void mix_side_by_side(const PannedStrip* strips, bool has_sums, float* sums) {
  const auto [left, right] = slopes_across(strips, [](const PannedStrip& strip) -> auto& { return strip.left; });
  const auto [pole, low] = slopes_across(strips, [](const PannedStrip& strip) -> auto& { return strip.shelf.pole; });
  const Slopes high = slopes_across(strips, [](const PannedStrip& strip) -> auto& { return strip.shelf.low; }).second;
  alignas(64) float states[lanes];
  HWY_UNROLL(16)
  for (size_t lane = 0; lane < lanes; ++lane) states[lane] = *strips[lane].state;
  Floats state = load(states);

  const Floats feed = hn::Sub(splat(1), pole.to);
  const auto is_held = hn::Lt(hn::Abs(hn::Sub(pole.to, pole.from)), hn::Mul(splat(held_pole), feed));
  const auto is_low_pass = hn::And(hn::Eq(hn::Add(high.from, high.to), splat(0)),
                                   hn::And(hn::Eq(low.from, splat(1)), hn::Eq(low.to, splat(1))));
  if (hn::AllTrue(FloatTag{}, hn::And(is_held, is_low_pass))) {
    // The filter's own gain is left to the speakers'.
    const Floats once = pole.to, twice = hn::Mul(once, once);
    state = hn::Div(state, feed);
    mix_across(strips, left.times(feed).ramp(), right.times(feed).ramp(), has_sums, sums,
               [&](Floats& first, Floats& second) HWY_ATTR {
                 second = hn::MulAdd(twice, state, hn::MulAdd(once, first, second));
                 first = hn::MulAdd(once, state, first);
                 state = second;
               });
    state = hn::Mul(state, feed);
  } else {
    Ramp poles = Slopes{hn::IfThenElse(is_held, pole.to, pole.from), pole.to}.ramp(2);
    Ramp lows = Slopes{hn::Sub(low.from, high.from), hn::Sub(low.to, high.to)}.ramp(), highs = high.ramp();
    mix_across(strips, left.ramp(), right.ramp(), has_sums, sums, [&](Floats& first, Floats& second) HWY_ATTR {
      const Floats now = poles.next(), fed = hn::NegMulAdd(now, first, first);
      const Floats between = hn::MulAdd(now, state, fed);
      state = hn::MulAdd(hn::Mul(now, now), state, hn::MulAdd(now, fed, hn::NegMulAdd(now, second, second)));
      first = hn::MulAdd(first, highs.next(), hn::Mul(between, lows.next()));
      second = hn::MulAdd(second, highs.next(), hn::Mul(state, lows.next()));
    });
  }
  store(state, states);
  HWY_UNROLL(16)
  for (size_t lane = 0; lane < lanes; ++lane) *strips[lane].state = states[lane];
}

void mix_panned(std::span<const PannedStrip> strips, float* left, float* right, PannedMix& mix) {
  for (; strips.size() >= lanes; strips = strips.subspan(lanes))
    mix_side_by_side(strips.data(), std::exchange(mix.has_sums, true), mix.sums.data());
  for (const PannedStrip& strip : strips) {
    const Route routes[] = {{left, strip.left}, {right, strip.right}};
    mix_alone(strip.in, {strip.in, nullptr, strip.state, strip.shelf, routes});
  }
}

void add_sums(const float* sums, float* left, float* right) {
  for (size_t at = 0; at < quantum; at += 4, sums += 8 * lanes) {
    add_lanes(sums, 2 * lanes, left + at);
    add_lanes(sums + lanes, 2 * lanes, right + at);
  }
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
    mix_alone(in, strip);
  }
}

void scale(const float* in, float from, float to, float* out) {
  Ramp gain{from, to, quantum};
  for (size_t i = 0; i < quantum; i += lanes) store(hn::Mul(load(in + i), gain.next()), out + i);
}

Loudness measure(const float* samples, size_t count) {
  Floats peak = splat(0), energy = splat(0);
  const size_t whole = count - count % lanes;
  HWY_UNROLL(4)
  for (size_t i = 0; i < whole; i += lanes) {
    const Floats values = load(samples + i);
    peak = hn::Max(peak, hn::Abs(values));
    energy = hn::MulAdd(values, values, energy);
  }
  Loudness sum{hn::GetLane(hn::MaxOfLanes(FloatTag{}, peak)), hn::GetLane(hn::SumOfLanes(FloatTag{}, energy))};
  for (size_t i = whole; i < count; ++i)
    sum = {std::max(sum.peak, std::abs(samples[i])), sum.energy + samples[i] * samples[i]};
  return sum;
}

void sanitize(float* samples, size_t count) {
  const size_t whole = count - count % lanes;
  for (size_t i = 0; i < whole; i += lanes) {
    const Floats values = load(samples + i), finite = hn::IfThenElseZero(hn::IsFinite(values), values);
    store(hn::Clamp(finite, splat(-largest_sample), splat(largest_sample)), samples + i);
  }
  for (size_t i = whole; i < count; ++i)
    samples[i] = std::isfinite(samples[i]) ? std::clamp(samples[i], -largest_sample, largest_sample) : 0;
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
HWY_EXPORT(mix_panned);
HWY_EXPORT(add_sums);
HWY_EXPORT(measure);
HWY_EXPORT(sanitize);
HWY_EXPORT(target);

void mix(const float* in, const Route& route) { HWY_DYNAMIC_DISPATCH(mix)(in, {&route, 1}); }

void mix_strips(std::span<const Strip> strips) { HWY_DYNAMIC_DISPATCH(mix_strips)(strips); }

void PannedMix::add(std::span<const PannedStrip> strips, float* left, float* right) {
  HWY_DYNAMIC_DISPATCH(mix_panned)(strips, left, right, *this);
}

void PannedMix::finish(float* left, float* right) {
  if (std::exchange(has_sums, false)) HWY_DYNAMIC_DISPATCH(add_sums)(sums.data(), left, right);
}

void scale(const float* in, Slope gain, float* out) { HWY_DYNAMIC_DISPATCH(scale)(in, gain.from, gain.to, out); }

Loudness measure(std::span<const float> samples) {
  return HWY_DYNAMIC_DISPATCH(measure)(samples.data(), samples.size());
}

void sanitize(std::span<float> samples) { HWY_DYNAMIC_DISPATCH(sanitize)(samples.data(), samples.size()); }

std::int64_t running_target() { return HWY_DYNAMIC_DISPATCH(target)(); }

}  // namespace knell::dsp
#endif
