#include <algorithm>
#include <cmath>
#include <numbers>

#include "dsp/true_peak.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/true_peak_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::dsp::HWY_NAMESPACE {

void raise_peaks(const float* samples, std::span<const float> taps, size_t reach, float* peaks) {
  constexpr size_t together = 4;  // Sums that do not wait for each other.
  for (size_t at = 0; at < quantum; at += together * lanes) {
    const auto raise = [&](size_t k, Floats values) HWY_ATTR {
      store(hn::Max(load(peaks + at + k * lanes), hn::Abs(values)), peaks + at + k * lanes);
    };
    for (size_t k = 0; k < together; ++k) raise(k, load(samples + at + k * lanes + reach - 1));
    for (size_t first = 0; first < taps.size(); first += 2 * reach) {
      Floats sums[together] = {splat(0), splat(0), splat(0), splat(0)};
      for (size_t tap = 0; tap < 2 * reach; ++tap) {
        HWY_UNROLL(4)
        for (size_t k = 0; k < together; ++k)
          sums[k] = hn::MulAdd(load(samples + at + k * lanes + tap), splat(taps[first + tap]), sums[k]);
      }
      for (size_t k = 0; k < together; ++k) raise(k, sums[k]);
    }
  }
}

}  // namespace knell::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell::dsp {

HWY_EXPORT(raise_peaks);

TruePeak::TruePeak(std::size_t factor, std::size_t reach) : reach_(reach) {
  for (std::size_t point = 1; point < factor; ++point) {
    for (std::size_t tap = 0; tap < 2 * reach; ++tap) {
      const double away = static_cast<double>(tap + 1) - static_cast<double>(reach) -
                          static_cast<double>(point) / static_cast<double>(factor);
      const double angle = std::numbers::pi * away;
      const double window = (1 + std::cos(angle / static_cast<double>(reach))) / 2;
      taps_.push_back(static_cast<float>(window * std::sin(angle) / angle));
    }
  }
}

void TruePeak::raise(const History& history, Block& peaks) const {
  HWY_DYNAMIC_DISPATCH(raise_peaks)(&history[lag + 1 - reach_], taps_, reach_, peaks.data());
}

void TruePeak::advance(History& history, std::size_t frames) {
  std::shift_left(history.begin(), history.begin() + 2 * lag + frames, static_cast<std::ptrdiff_t>(frames));
}

}  // namespace knell::dsp
#endif
