#include <algorithm>
#include <cmath>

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

/// Holding the pole is cheaper, and while it moves this little the error stays 60 dB down.
HWY_INLINE Slope pole_of(const Strip& strip) {
  const auto [from, to] = strip.shelf.pole;
  return {std::abs(to - from) < 2e-3F * (1 - to) ? to : from, to};
}

template <bool Shelved>
HWY_INLINE void mix_filtered(const float* in, const Strip& strip) {
  const auto [from, to] = pole_of(strip);
  if (from == to)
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

/// A slope for each lane, so many `frames` at a time.
template <class SlopeOf>
HWY_INLINE Ramp ramp_of_each(const Strip* const* strips, SlopeOf slope_of, float frames = 1) {
  alignas(64) float from[lanes], to[lanes];
  HWY_UNROLL(16)
  for (size_t lane = 0; lane < lanes; ++lane) {
    from[lane] = slope_of(*strips[lane]).from;
    to[lane] = slope_of(*strips[lane]).to;
  }
  return {load(from), hn::Mul(hn::Sub(load(to), load(from)), splat(frames / quantum))};
}

/// Filters a strip in each lane, which needs no scan, and adds them to `sums`: for each frame, a vector for each of the
/// two routes. The first group fills those.
template <bool Shelved>
HWY_NOINLINE void mix_side_by_side(const Strip* const* strips, bool is_first, float* sums) {
  const float* before = is_first ? silence.data() : sums;
  const float* in[lanes];
  alignas(64) float states[lanes];
  HWY_UNROLL(16)
  for (size_t lane = 0; lane < lanes; ++lane) {
    in[lane] = strips[lane]->in;
    states[lane] = *strips[lane]->state;
  }
  Ramp poles = ramp_of_each(strips, [](const Strip& strip) HWY_ATTR { return pole_of(strip); }, 2);
  Ramp low = ramp_of_each(strips, [](const Strip& strip) { return strip.shelf.low; });
  Ramp high = ramp_of_each(strips, [](const Strip& strip) { return strip.shelf.high; });
  Ramp left = ramp_of_each(strips, [](const Strip& strip) { return strip.routes[strip.unfiltered].gain; });
  Ramp right = ramp_of_each(strips, [](const Strip& strip) { return strip.routes.back().gain; });
  Floats state = load(states);
  for (size_t at = 0; at < quantum; at += 4) {
    FourFrames frames;
    load_across([&](size_t lane) HWY_ATTR { return in[lane] + at; }, frames);
    HWY_UNROLL(4)
    for (size_t k = 0; k < 4; k += 2) {
      // Two frames at a step, which halves the chain of operations that wait on each other.
      const Floats pole = poles.next();
      const Floats first = hn::NegMulAdd(pole, frames[k], frames[k]),
                   second = hn::NegMulAdd(pole, frames[k + 1], frames[k + 1]);
      const Floats between = hn::MulAdd(pole, state, first);
      state = hn::MulAdd(hn::Mul(pole, pole), state, hn::MulAdd(pole, first, second));
      HWY_UNROLL(4)
      for (size_t i = 0; i < 2; ++i) {
        Floats out = i == 0 ? between : state;
        if constexpr (Shelved) out = hn::MulAdd(hn::Sub(frames[k + i], out), high.next(), hn::Mul(out, low.next()));
        const size_t place = 2 * (k + i) * lanes;
        store(hn::MulAdd(out, left.next(), load(before + place)), sums + place);
        store(hn::MulAdd(out, right.next(), load(before + place + lanes)), sums + place + lanes);
      }
    }
    sums += 8 * lanes;
    before = is_first ? before : sums;
  }
  store(state, states);
  HWY_UNROLL(16)
  for (size_t lane = 0; lane < lanes; ++lane) *strips[lane]->state = states[lane];
}

/// Strips that go through their filters to the same two routes.
void mix_pairs(std::span<const Strip* const> strips) {
  const size_t grouped = strips.size() - strips.size() % lanes;
  for (const Strip* strip : strips.subspan(grouped)) mix_alone(strip->in, *strip);
  if (grouped == 0) return;

  alignas(64) float sums[quantum * 2 * lanes];
  for (size_t first = 0; first < grouped; first += lanes) {
    if (std::ranges::all_of(strips.subspan(first, lanes),
                            [](const Strip* strip) { return strip->shelf.is_low_pass(); }))
      mix_side_by_side<false>(&strips[first], first == 0, sums);
    else
      mix_side_by_side<true>(&strips[first], first == 0, sums);
  }
  const std::span pair = strips[0]->routes.last(2);
  for (size_t side = 0; side < 2; ++side) {
    float* out = pair[side].out;
    for (size_t at = 0; at < quantum; at += 4) add_lanes(sums + (2 * at + side) * lanes, 2 * lanes, out + at);
  }
}

void mix_strips(std::span<const Strip> strips) {
  alignas(64) float dulled[quantum];
  const Strip* pairs[most_strips];
  size_t pair_count = 0;
  for (const Strip& strip : strips) {
    if (strip.is_clear()) {
      mix(strip.in, strip.routes);
      continue;
    }
    if (strip.air != nullptr) strip.air->process(strip.in, strip.air_variance, dulled);
    const float* in = strip.air != nullptr ? dulled : strip.in;
    if (strip.unfiltered > 0) mix(in, strip.routes.first(strip.unfiltered));
    const std::span routes = strip.routes.subspan(strip.unfiltered);
    const bool is_pair =
        routes.size() == 2 && strip.air == nullptr && strip.filtered == nullptr &&
        (pair_count == 0 || std::ranges::equal(routes, pairs[0]->routes.last(2), {}, &Route::out, &Route::out));
    if (is_pair)
      pairs[pair_count++] = &strip;
    else
      mix_alone(in, strip);
  }
  mix_pairs({pairs, pair_count});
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
