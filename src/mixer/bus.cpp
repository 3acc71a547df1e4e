#include "mixer/bus.hpp"

#include <algorithm>
#include <cmath>

namespace knell {
namespace {

void apply_effect(Effect& effect, int channels, Planes& planes) {
  std::array<float*, outlet::speakers> pointers{};
  planes.claim((1U << channels) - 1);
  for (int i = 0; i < channels; ++i) pointers[i] = planes[i];
  effect.process(std::span{pointers}.first(channels), dsp::quantum);
  for (int i = 0; i < channels; ++i) dsp::sanitize({planes[i], dsp::quantum});
}

}  // namespace

void Bus::finish_ears(Quantum& quantum) {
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

dsp::Slope Bus::process(const BusPlan& plan, dsp::Slope ducking, int channels, Quantum& quantum) {
  if (!sounding_) {
    volume_.jump(plan.volume, quantum.now);
    trim_.jump(plan.trim, quantum.now);
    dullness_.jump(plan.dullness, quantum.now);
  }
  const auto follow = [&](FadeFollower& follower, const Fade& fade) {
    return follower.next(fade, quantum.now, quantum.glide_quanta);
  };
  low_pass(follow(dullness_, plan.dullness), quantum);
  if (plan.effect != nullptr) apply_effect(*plan.effect, channels, *quantum.planes);
  const dsp::Slope gain = follow(volume_, plan.volume) * follow(trim_, plan.trim) * ducking;
  sounding_ = quantum.planes->used() != 0;
  meter(gain.to, quantum);
  return gain;
}

void Bus::low_pass(dsp::Slope dullness, Quantum& quantum) {
  Planes& planes = *quantum.planes;
  if ((dullness.from == 0 && dullness.to == 0) || (filtering_ | planes.used()) == 0) {
    filtering_ = 0;
    return;
  }
  const auto cutoff = [&](float octaves) {
    return open_cutoff(quantum.rate) * std::exp2(-octaves) / static_cast<float>(quantum.rate);
  };
  // Even wide open a filter shifts phase, so its first quarter of an octave is a crossfade.
  const auto wet = [](float octaves) { return std::min(1.0F, octaves * 4); };
  const dsp::TwoPoleSweep sweep{{cutoff(dullness.from), cutoff(dullness.to)}, {wet(dullness.from), wet(dullness.to)}};

  const outlet::Mask fed = planes.used();
  planes.claim(filtering_);
  for_each_outlet(planes.used(), [&](std::size_t plane) {
    const outlet::Mask bit = 1U << plane;
    dsp::TwoPoleSweep::State& state = filters_[plane];
    if ((filtering_ & bit) == 0) state = {0, dullness.from == 0 ? planes[plane][0] : 0};
    sweep.process(planes[plane], state);
    const bool ringing = (fed & bit) != 0 || std::abs(state.band) + std::abs(state.low) > 1e-7F;
    filtering_ = ringing ? filtering_ | bit : filtering_ & ~bit;
  });
}

void Bus::meter(float gain, Quantum& quantum) {
  dsp::Loudness sum;
  for_each_outlet(quantum.planes->used() & outlet::speaker_mask, [&](std::size_t plane) {
    const dsp::Loudness loudness = dsp::measure({(*quantum.planes)[plane], dsp::quantum});
    sum = {std::max(sum.peak, loudness.peak), sum.energy + loudness.energy};
  });
  latest_peak_ = sum.peak * gain;
  const float share = dsp::share_per_quantum(0.1F, quantum.rate);
  const float latest_power = std::min(sum.energy * gain * gain / (2 * dsp::quantum), dsp::largest_sample);
  peak_.store(std::max(latest_peak_, peak() * (1 - share)), std::memory_order_relaxed);
  power_.store(power() + (latest_power - power()) * 2 * share, std::memory_order_relaxed);
}

}  // namespace knell
