#include "dsp/compressor.hpp"

#include <algorithm>
#include <cmath>

#include "dsp/mix.hpp"
#include "knell/math.hpp"

namespace knell::dsp {

Compressor::Compressor(int rate)
    : attack_(share_per_quantum(0.005F, rate)),
      release_(share_per_quantum(0.25F, rate)),
      switch_step_(share_per_quantum(0.1F, rate)) {}

void Compressor::process(std::span<float* const> channels, bool on) {
  constexpr float threshold_db = -30, lift_db = 6, ratio = 3;
  if (!on && amount_ == 0) return;
  amount_ = std::clamp(amount_ + (on ? switch_step_ : -switch_step_), 0.0F, 1.0F);
  float power = 0;
  for (const float* channel : channels) power = std::max(power, measure({channel, quantum}).energy / quantum);
  power_ += (std::min(power, 100.0F) - power_) * (power > power_ ? attack_ : release_);
  const float over_db = std::max(0.0F, db_from_gain(std::sqrt(power_)) - threshold_db);
  const float gain = gain_from_db(amount_ * (lift_db - over_db * (1 - 1 / ratio)));
  for (float* channel : channels) scale(channel, {gain_, gain}, channel);
  gain_ = gain;
}

}  // namespace knell::dsp
