#include "sound/struck/struck_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sound/struck/struck_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::struck_kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = dsp::HWY_NAMESPACE;
using simd::Floats;
using simd::lanes;
using simd::load;
using simd::splat;
using simd::store;

/// Adds a vector for each frame to `sums`.
template <bool IsDriven>
HWY_INLINE void add_resonators(Resonators& bank, const float* force, float* HWY_RESTRICT sums) {
  constexpr size_t together = 4;  // Each sample waits on the one before, so several vectors run side by side.
  static_assert(Resonators::capacity % (together * lanes) == 0);
  for (size_t first = 0; first < bank.count; first += together * lanes) {
    Floats last[together], before[together];
    HWY_UNROLL(4)
    for (size_t k = 0; k < together; ++k) {
      last[k] = load(&bank.last[first + k * lanes]);
      before[k] = load(&bank.before_last[first + k * lanes]);
    }
    // The new sample takes the older one's place, so the two swap roles at each frame.
    const auto advance = [&](const Floats* newer, Floats* older, size_t frame) HWY_ATTR {
      HWY_UNROLL(4)
      for (size_t k = 0; k < together; ++k) {
        const size_t at = first + k * lanes;
        Floats rest = hn::Mul(load(&bank.feedback2[at]), older[k]);
        if constexpr (IsDriven) rest = hn::MulAdd(load(&bank.input[at]), splat(force[frame]), rest);
        older[k] = hn::MulAdd(load(&bank.feedback1[at]), newer[k], rest);
      }
      const Floats sum = hn::Add(hn::Add(older[0], older[1]), hn::Add(older[2], older[3]));
      store(hn::Add(load(sums + frame * lanes), sum), sums + frame * lanes);
    };
    for (size_t frame = 0; frame < hop; frame += 2) {
      advance(last, before, frame);
      advance(before, last, frame + 1);
    }
    HWY_UNROLL(4)
    for (size_t k = 0; k < together; ++k) {
      store(last[k], &bank.last[first + k * lanes]);
      store(before[k], &bank.before_last[first + k * lanes]);
    }
  }
}

HWY_INLINE void add_noise(const Hop& parts, float* HWY_RESTRICT sums) {
  for (size_t first = 0; first < struck::noise_bands; first += lanes) {
    const Floats feedback1 = load(&parts.filters.feedback1[first]), feedback2 = load(&parts.filters.feedback2[first]);
    const Floats gain = hn::Mul(load(&parts.filters.input[first]), hn::Sqrt(load(&parts.noise_power[first])));
    Floats states[4];
    HWY_UNROLL(4)
    for (size_t k = 0; k < 4; ++k) states[k] = load(&parts.states.values[k][first]);
    for (size_t frame = 0; frame < hop; ++frame) {
      Floats value = hn::Mul(gain, load(parts.noise + frame * struck::noise_bands + first));
      HWY_UNROLL(2)
      for (size_t k = 0; k < 4; k += 2) {
        const Floats state = hn::MulAdd(feedback1, states[k], hn::MulAdd(feedback2, states[k + 1], value));
        value = hn::Sub(state, states[k + 1]);
        states[k + 1] = states[k];
        states[k] = state;
      }
      store(hn::Add(load(sums + frame * lanes), value), sums + frame * lanes);
    }
    HWY_UNROLL(4)
    for (size_t k = 0; k < 4; ++k) store(states[k], &parts.states.values[k][first]);
  }
}

void render_hop(const Hop& parts, float* out) {
  alignas(64) float sums[hop * lanes];
  for (size_t frame = 0; frame < hop; ++frame) store(splat(0), sums + frame * lanes);
  if (parts.force != nullptr) {
    add_resonators<true>(parts.modes, parts.force, sums);
  } else {
    add_resonators<false>(parts.modes, nullptr, sums);
  }
  add_resonators<false>(parts.grains, nullptr, sums);
  if (parts.noise != nullptr) add_noise(parts, sums);
  for (size_t frame = 0; frame < hop; ++frame)
    out[frame] = hn::GetLane(hn::SumOfLanes(simd::FloatTag{}, load(sums + frame * lanes)));
}

}  // namespace knell::struck_kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell::struck_kernels {

HWY_EXPORT(render_hop);

void render_hop(const Hop& parts, float* out) { HWY_DYNAMIC_DISPATCH(render_hop)(parts, out); }

}  // namespace knell::struck_kernels
#endif
