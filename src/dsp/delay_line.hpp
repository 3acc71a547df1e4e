#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "dsp/block.hpp"
#include "dsp/mix.hpp"
#include "knell/math.hpp"

namespace knell::dsp {

/// A delay that is written and read a quantum at a time.
class DelayLine {
 public:
  explicit DelayLine(std::size_t longest_delay = 0)
      : size_((longest_delay / quantum + 2) * quantum), samples_(size_ + quantum) {}

  std::size_t longest_delay() const { return size_ - quantum; }

  void clear() { std::ranges::fill(samples_, 0.0F); }

  /// Moves on by a quantum, and returns where to write it. Call `written()` before reading any of it.
  float* advance() {
    at_ = at_ + quantum == size_ ? 0 : at_ + quantum;
    return &samples_[at_];
  }
  /// The first quantum is repeated past the end, so that no read has to wrap.
  void written() {
    if (at_ == 0) std::copy_n(samples_.begin(), quantum, &samples_[size_]);
  }
  void push(const float* block) {
    std::copy_n(block, quantum, advance());
    written();
  }

  /// The quantum that starts `delay` frames before the newest one.
  const float* read(std::size_t delay) const { return &samples_[at_ >= delay ? at_ - delay : at_ + size_ - delay]; }

 private:
  std::size_t size_, at_ = 0;
  std::vector<float> samples_;
};

/// Reads a delay line at a delay that may change. It crossfades rather than slides, which would bend the pitch.
class MovingTap {
 public:
  /// By power suits a tap that only ever moves far, so that its two reads are unrelated.
  enum class Fade : std::uint8_t { by_amplitude, by_power };

  MovingTap() = default;
  explicit MovingTap(Fade fade) : fade_(fade) {}

  void jump_to(std::size_t delay) {
    delay_ = delay;
    step_ = 0;
  }

  /// Returns the quantum, which is in the line or in `scratch`.
  const float* read(const DelayLine& line, std::size_t wanted, float* scratch) {
    if (step_ == 0 && wanted == delay_) return line.read(delay_);
    if (step_ == 0) next_delay_ = wanted;
    scale(line.read(delay_), {share_at(crossfade_quanta - step_), share_at(crossfade_quanta - step_ - 1)}, scratch);
    mix(line.read(next_delay_), Route{scratch, {share_at(step_), share_at(step_ + 1)}});
    if (++step_ == crossfade_quanta) jump_to(next_delay_);
    return scratch;
  }

 private:
  static constexpr int crossfade_quanta = 24;
  float share_at(int step) const {
    const float share = smoothstep(static_cast<float>(step) / crossfade_quanta);
    return fade_ == Fade::by_power ? std::sqrt(share) : share;
  }

  std::size_t delay_ = 0, next_delay_ = 0;
  int step_ = 0;
  Fade fade_ = Fade::by_amplitude;
};

}  // namespace knell::dsp
