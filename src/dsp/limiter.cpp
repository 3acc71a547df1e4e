#include "dsp/limiter.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "dsp/mix.hpp"

namespace knell::dsp {
namespace {

// Longer than half a cycle at 20 Hz, so that the gain stays still under a steady tone and does not distort it.
constexpr double limiter_hold_seconds = 0.03;
constexpr float limiter_release_seconds = 0.12F;

/// The gain that bends a peak above the knee smoothly towards 1.
float gain_for_peak(float peak) {
  constexpr float headroom = 1 - Limiter::knee;
  const float over = peak - Limiter::knee;
  return (Limiter::knee + headroom * over / (over + headroom)) / peak;
}

}  // namespace

Limiter::Limiter(int rate)
    : hold_frames_(static_cast<int>(limiter_hold_seconds * rate)),
      release_(1 / (limiter_release_seconds * static_cast<float>(rate))) {}

void Limiter::process(std::span<float* const> channels) {
  const auto under_knee = [](const float* channel) { return measure({channel, quantum}).peak <= knee; };
  if (gain_ == 1 && std::ranges::all_of(channels, under_knee)) return;

  std::array<float, quantum> gains{};
  for (const float* channel : channels)
    for (std::size_t i = 0; i < quantum; ++i) gains[i] = std::max(gains[i], std::abs(channel[i]));
  for (float& slot : gains) {
    const float peak = slot;
    // Aiming a little past 1 gets there in a finite time.
    if (held_ > 0)
      --held_;
    else
      gain_ = std::min(1.0F, gain_ + (1.01F - gain_) * release_);
    if (peak > knee) {
      const float needed = gain_for_peak(peak);
      // A tone's sampled peaks differ a little from cycle to cycle, and all of them should renew the hold.
      if (needed < gain_ * 1.03F) held_ = hold_frames_;
      gain_ = std::min(gain_, needed);
    }
    slot = gain_;
  }
  for (float* channel : channels)
    for (std::size_t i = 0; i < quantum; ++i) channel[i] = std::clamp(channel[i] * gains[i], -1.0F, 1.0F);
}

}  // namespace knell::dsp
