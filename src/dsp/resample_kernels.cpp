#include "dsp/resample_kernels.hpp"

#include <hwy/cache_control.h>

#include "dsp/block.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/resample_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/resample-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::dsp::HWY_NAMESPACE {

// Frames. A fast voice reads more than the processor fetches of its own accord.
constexpr size_t read_ahead = 384;

void interpolate_quanta(std::span<const Interpolation> jobs) {
  // A loop for each length, so that its weights stay in registers.
  for (const Interpolation& job : jobs)
    if (!job.long_taps) interpolate<EightTaps>(job.source, job.fraction, job.step, job.out, quantum);
  for (const Interpolation& job : jobs)
    if (job.long_taps) interpolate<SixteenTaps>(job.source, job.fraction, job.step, job.out, quantum);
}

void symmetric_filter(float centre, const float* middle, std::span<const float> taps, const float* before,
                      const float* after, float* HWY_RESTRICT out, size_t count) {
  // Two vectors at once share each tap's load and hide the sum's latency.
  for (size_t i = 0; i < count; i += 2 * lanes) {
    Floats low = hn::Mul(splat(centre), load(middle + i)), high = hn::Mul(splat(centre), load(middle + i + lanes));
    const float* left = before + i;
    const float* right = after + i;
    for (size_t k = 0; k < taps.size(); ++k) {
      const Floats tap = splat(taps[k]);
      low = hn::MulAdd(tap, hn::Add(load(left - k), load(right + k)), low);
      high = hn::MulAdd(tap, hn::Add(load(left + lanes - k), load(right + lanes + k)), high);
    }
    store(low, out + i);
    store(high, out + i + lanes);
  }
}

void symmetric_filter_of_phases(float centre, std::span<const float> taps, const float* even, const float* odd,
                                float* HWY_RESTRICT out, size_t count) {
  for (size_t i = 0; i < count; i += 2 * lanes, even += lanes, odd += lanes) {
    // An odd output's neighbour to the left is one that the even output has just used, and likewise to the right.
    Floats left = load(even), right = load(odd);
    Floats even_sum = hn::Mul(splat(centre), left), odd_sum = hn::Mul(splat(centre), right);
    Floats even_rest = splat(0), odd_rest = splat(0);
    for (size_t k = 1; k <= taps.size() / 2; ++k) {
      const Floats near_left = load(odd - k), near_right = load(even + k), far_left = load(even - k),
                   far_right = load(odd + k);
      HWY_FENCE;  // Or g++ loads them twice.
      const Floats near_tap = splat(taps[2 * k - 2]), far_tap = splat(taps[2 * k - 1]);
      even_sum = hn::MulAdd(near_tap, hn::Add(near_left, right), even_sum);
      odd_sum = hn::MulAdd(near_tap, hn::Add(left, near_right), odd_sum);
      even_rest = hn::MulAdd(far_tap, hn::Add(far_left, near_right), even_rest);
      odd_rest = hn::MulAdd(far_tap, hn::Add(near_left, far_right), odd_rest);
      left = far_left;
      right = far_right;
    }
    hn::StoreInterleaved2(hn::Add(even_sum, even_rest), hn::Add(odd_sum, odd_rest), FloatTag{}, out + i);
  }
}

void split_even_and_odd(const float* in, float* even, float* odd, size_t pairs) {
  for (size_t i = 0; i < pairs; i += lanes) {
    hwy::Prefetch(in + 2 * i + read_ahead);
    hwy::Prefetch(in + 2 * i + read_ahead + lanes);
    Floats first, second;
    hn::LoadInterleaved2(FloatTag{}, in + 2 * i, first, second);
    store(first, even + i);
    store(second, odd + i);
  }
}

}  // namespace knell::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell::dsp {

HWY_EXPORT(interpolate_quanta);
HWY_EXPORT(symmetric_filter);
HWY_EXPORT(symmetric_filter_of_phases);
HWY_EXPORT(split_even_and_odd);

void interpolate_quanta(std::span<const Interpolation> jobs) { HWY_DYNAMIC_DISPATCH(interpolate_quanta)(jobs); }

void symmetric_filter(float centre, const float* middle, std::span<const float> taps, const float* before,
                      const float* after, float* out, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(symmetric_filter)(centre, middle, taps, before, after, out, count);
}

void symmetric_filter_of_phases(float centre, std::span<const float> taps, const float* even, const float* odd,
                                float* out, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(symmetric_filter_of_phases)(centre, taps, even, odd, out, count);
}

void split_even_and_odd(const float* in, float* even, float* odd, std::size_t pairs) {
  HWY_DYNAMIC_DISPATCH(split_even_and_odd)(in, even, odd, pairs);
}

}  // namespace knell::dsp
#endif
