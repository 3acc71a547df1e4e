#include "dsp/compressor.hpp"

#include <algorithm>
#include <cmath>

#include "dsp/mix.hpp"
#include "knell/math.hpp"

namespace knell::dsp {

void Compressor::jump(const std::optional<Settings>& settings) {
  now_ = settings.value_or(Settings{});
  squeeze_ = 1 - 1 / now_.ratio;
  power_ = 0;
  gain_ = gain_from_db(now_.makeup_db);
}

void Compressor::process(std::span<float* const> channels, const std::optional<Settings>& settings, int rate) {
  const bool idle = squeeze_ < 1e-6F && std::abs(now_.makeup_db) < 1e-4F;
  if (!settings && idle) return jump(settings);
  const Settings wanted = settings.value_or(Settings{now_.threshold_db, 1, now_.attack, now_.release, 0});
  const float glide = share_per_quantum(0.03F, rate);
  approach(now_.threshold_db, wanted.threshold_db, idle ? 1 : glide);
  approach(now_.makeup_db, wanted.makeup_db, glide);
  approach(squeeze_, 1 - 1 / wanted.ratio, glide);
  now_.attack = wanted.attack;
  now_.release = wanted.release;

  float power = 0;
  for (const float* channel : channels) power = std::max(power, measure({channel, quantum}).energy / quantum);
  approach(power_, std::min(power, 100.0F), share_per_quantum(power > power_ ? now_.attack : now_.release, rate));
  const float over_db = std::max(0.0F, db_from_gain(std::sqrt(power_)) - now_.threshold_db);
  const Slope gain = approach(gain_, gain_from_db(now_.makeup_db - over_db * squeeze_), 1);
  for (float* channel : channels) scale(channel, gain, channel);
}

}  // namespace knell::dsp
