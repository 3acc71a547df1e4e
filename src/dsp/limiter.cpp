// Each frame in the queue has a planned gain. A frame that would pass the limit multiplies the plan by a smooth step
// that ends on it, the worst frame first. A product of smooth steps has no corner, and so makes no click.

#include "dsp/limiter.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "dsp/mix.hpp"

namespace knell::dsp {
namespace {

// Longer than half a cycle at 20 Hz, so that the gain stays still under a steady tone and does not distort it.
constexpr double limiter_hold_seconds = 0.03;
constexpr float limiter_release_seconds = 0.12F, limiter_easing_seconds = 0.002F;
// 0.1 dB, for the peaks that lie between oversampled points, and those that a moving gain adds.
constexpr float ceiling_margin = 0.9886F;

/// From 0 to 1, with no slope and no curvature at either end.
float smoother_step(float x) { return x * x * x * (10 + x * (6 * x - 15)); }

}  // namespace

Limiter::Limiter(int rate)
    : hold_frames_(static_cast<int>(limiter_hold_seconds * rate)),
      release_(1 / (limiter_release_seconds * static_cast<float>(rate))),
      easing_step_(1 / (limiter_easing_seconds * static_cast<float>(rate))) {
  gains_.fill(1);
}

void Limiter::push(std::optional<float> ceiling) {
  const Frames& frames = back();
  float peak = 0;
  for (int i = 0; i < frames.count; ++i) peak = std::max(peak, measure({frames.channels[i].data(), quantum}).peak);
  const float limit = std::min(highest_sample, ceiling.value_or(2) * ceiling_margin);
  const float foreseen = peak + 3 * std::max(0.0F, peak - recent_peak_);
  recent_peak_ = std::max(peak, std::min(recent_peak_, limit) * 0.99F);
  alert_ = ceiling || recent_peak_ > 0.55F * limit || foreseen > limit;

  const bool may_pass = ceiling || peak > limit || limiting_;
  if (may_pass) find_peaks(frames, ceiling.has_value());
  if (limiting_) recover(held_ * quantum);
  ++held_;
  if (may_pass) turn_down(limit);
}

void Limiter::find_peaks(const Frames& frames, bool between_samples) {
  const std::size_t first = held_ * quantum;
  std::fill_n(&peaks_[first], quantum, 0.0F);
  Block between;
  for (int channel = 0; channel < frames.count; ++channel) {
    const float* samples = frames.channels[channel].data();
    for (std::size_t i = 0; i < quantum; ++i) peaks_[first + i] = std::max(peaks_[first + i], std::abs(samples[i]));
    if (!between_samples) continue;
    TruePeak::History& history = histories_[channel];
    std::copy_n(samples, quantum, TruePeak::input(history));
    as_metered_.raise(history, between);
    as_converted_.raise(history, between);
    TruePeak::advance(history, quantum);
  }
  if (!between_samples) return;
  for (std::size_t i = first == 0 ? TruePeak::lag : 0; i < quantum; ++i) {
    float& peak = peaks_[first + i - TruePeak::lag];
    peak = std::max(peak, between.samples[i]);
  }
}

void Limiter::recover(std::size_t first) {
  for (float& gain : std::span{gains_}.subspan(first, quantum)) {
    hold_left_ = std::max(0, hold_left_ - 1);
    easing_ += ((hold_left_ == 0 ? 1.0F : 0.0F) - easing_) * easing_step_;
    // Aiming a little past 1 gets there in a finite time.
    gain = last_gain_ = std::min(1.0F, last_gain_ + (1.01F - last_gain_) * release_ * easing_);
  }
}

void Limiter::turn_down(float limit) {
  const std::size_t frames = held_ * quantum;
  for (;;) {
    std::size_t worst = 0;
    float highest = 0;
    for (std::size_t i = 0; i < frames; ++i) {
      if (peaks_[i] * gains_[i] <= highest) continue;
      highest = peaks_[i] * gains_[i];
      worst = i;
    }
    // A tone's sampled peaks differ a little from cycle to cycle, and all of them should renew the hold.
    if (highest > 0.97F * limit) hold_left_ = hold_frames_;
    if (highest <= limit) return;

    // Going a little further than is needed spares this frame's neighbours a step each.
    const float factor = 0.998F * limit / highest;
    const std::size_t length = std::min(worst, look_ahead), start = worst - length;
    for (std::size_t i = start; i < worst; ++i)
      gains_[i] *= factor + (1 - factor) * smoother_step(static_cast<float>(worst - i) / static_cast<float>(length));
    for (std::size_t i = worst; i < frames; ++i) gains_[i] *= factor;
    last_gain_ = gains_[frames - 1];
    limiting_ = true;
  }
}

const Limiter::Frames& Limiter::pop() {
  Frames& frames = queue_[first_];
  first_ = (first_ + 1) % queue_.size();
  --held_;
  std::fill(std::shift_left(peaks_.begin(), peaks_.end(), quantum), peaks_.end(), 0.0F);
  if (!limiting_) return frames;

  for (int channel = 0; channel < frames.count; ++channel)
    for (std::size_t i = 0; i < quantum; ++i) frames.channels[channel].samples[i] *= gains_[i];
  std::fill(std::shift_left(gains_.begin(), gains_.end(), quantum), gains_.end(), 1.0F);
  limiting_ = last_gain_ < 1 || std::ranges::min(gains_) < 1;
  if (!limiting_) easing_ = 0;
  return frames;
}

}  // namespace knell::dsp
