#include "mixer/bus_mixer.hpp"

#include <algorithm>
#include <cmath>

namespace knell {

void BusMixer::finish_ears(Quantum& quantum) {
  for (std::size_t i = 0; i < outlet::ears; ++i) {
    if (quantum.ears_fed[i]) ears_tail_[i] = static_cast<int>(ears_tail_frames(quantum.rate) / dsp::quantum);
    quantum.ears_fed[i] = false;
    if (ears_tail_[i] == 0) continue;
    --ears_tail_[i];
    if (quantum.ears[i] == nullptr) continue;
    const SpatialBus bus = quantum.spatial_bus();
    quantum.ears[i]->finish(bus);
    dsp::sanitize(bus.left);
    dsp::sanitize(bus.right);
  }
}

dsp::Slope BusMixer::process(const BusPlan& plan, dsp::Slope ducking, int channels, Quantum& quantum) {
  if (!sounding_) {
    volume_.jump(plan.volume, quantum.now);
    trim_.jump(plan.trim, quantum.now);
  }
  const TimedScope scope{quantum, plan.glide};
  const dsp::Slope mix_gain = mix_gain_.next(plan.mix_gain, !sounding_, quantum);
  const dsp::Slope gain = volume_.next(plan.volume, quantum.now, quantum.glide_quanta) *
                          trim_.next(plan.trim, quantum.now, quantum.glide_quanta) * mix_gain * ducking;
  if (plan.has_chain)
    chain_.process(plan.chain, plan.paused, channels, quantum);
  else
    chain_.bypass(planes_.used() != 0);
  if (quantum.hold > 0) hold_back(mix_gain, quantum.hold);
  sounding_ = planes_.used() != 0;
  latest_gain_ = gain.to;
  meter(quantum);
  return gain;
}

void BusMixer::hold_back(dsp::Slope gain, std::size_t frames) {
  for_each_outlet(planes_.used(), [&](std::size_t plane) {
    for (std::size_t i = 0; i < dsp::quantum; ++i)
      planes_[plane][i] *= Fade{gain.from, gain.to, frames, dsp::quantum}.at(i) / std::max(straight(gain, i), 1e-20F);
  });
}

void BusMixer::meter(const Quantum& quantum) {
  dsp::Loudness sum;
  for_each_outlet(planes_.used() & outlet::speaker_mask, [&](std::size_t plane) {
    const dsp::Loudness loudness = dsp::measure({planes_[plane], dsp::quantum});
    sum = {std::max(sum.peak, loudness.peak), sum.energy + loudness.energy};
  });
  const float share = dsp::share_per_quantum(0.1F, quantum.rate);
  const float heard = sum.energy * latest_gain_ * latest_gain_ / (2 * dsp::quantum);
  // The output takes a NaN as silence. Here it would stay in the meter for good.
  latest_power_ = std::isnan(heard) ? 0 : std::min(heard, dsp::largest_sample);
  peak_.store(std::max(peak() * (1 - share), sum.peak * latest_gain_), std::memory_order_relaxed);
  power_.store(power() + (latest_power_ - power()) * 2 * share, std::memory_order_relaxed);
}

}  // namespace knell
