#include "mixer/bus_chain.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace knell {
namespace {

/// Even wide open a filter shifts phase, so its first quarter of an octave is a crossfade.
float filter_wetness(float octaves) { return std::min(1.0F, octaves * 4); }

dsp::TwoPoleShape low_pass_at(float octaves, int rate) {
  if (octaves == 0) return {.warped = 3, .damping = 1.4F};
  return dsp::TwoPoleShape::low_pass(open_cutoff(rate) * std::exp2(-octaves) / static_cast<float>(rate),
                                     filter_wetness(octaves));
}

dsp::TwoPoleShape high_pass_at(float octaves, int rate) {
  if (octaves == 0) return {.warped = 0, .damping = 1.4F};
  return dsp::TwoPoleShape::high_pass(open_high_pass_hz * std::exp2(octaves) / static_cast<float>(rate),
                                      filter_wetness(octaves));
}

}  // namespace

DelayEffect::DelayEffect(int rate) {
  for (Channel& channel : channels_)
    channel.line = dsp::DelayLine{static_cast<std::size_t>(longest_bus_delay * static_cast<float>(rate))};
}

void DelayEffect::process(std::span<float* const> channels, const DelayPlan& plan, bool paused, bool jump,
                          Quantum& quantum) {
  // The line is read before it is written, which is a quantum of the delay.
  const std::size_t delay = plan.frames - dsp::quantum;
  if (jump || !started_) {
    gate_.jump(!paused);
    for (Channel& channel : channels_) channel.tap.jump_to(delay);
  }
  started_ = true;
  if (paused && gate_.is_shut()) return;
  const dsp::Slope gate = gate_.next(!paused, quantum.glide_quanta);
  // The level is set on the way in, so that no echo begins or ends in the middle of a wave.
  const dsp::Slope wet = wet_.next(plan.wet, jump, quantum) * gate;
  const dsp::Slope feedback = feedback_.next(plan.feedback, jump, quantum);
  dsp::Block crossfaded, next;
  for (std::size_t i = 0; i < channels.size(); ++i) {
    Channel& channel = channels_[i];
    const float* echo = channel.tap.read(channel.line, delay, crossfaded.data());
    dsp::scale(channels[i], wet, next.data());
    dsp::mix(echo, dsp::Route{next.data(), feedback});
    dsp::mix(echo, dsp::Route{channels[i], gate});
    channel.line.push(next.data());
  }
}

void BusChain::Filter::process(Channels channels, const dsp::TwoPoleShape& from, const dsp::TwoPoleShape& to,
                               std::size_t hold) {
  if (from.is_flat() && to.is_flat()) {
    running_ = 0;
    return;
  }
  // A low-pass that starts wide open has already settled on its input.
  for (std::size_t i = running_; i < channels.size(); ++i)
    states_[i] = {0, from.is_flat() && from.warped > 1 ? channels[i][0] : 0};
  running_ = channels.size();
  dsp::TwoPoleSweep{from, to, hold}.process(channels, states_);
}

void BusChain::process(const ChainPlan& plan, bool paused, int speakers, Quantum& quantum) {
  Planes& planes = *quantum.planes;
  const outlet::Mask fed = planes.used() & outlet::speaker_mask;
  const bool jump = awake_for_ == 0;
  if (jump && fed == 0 && plan.effects[0] == nullptr) return;

  const auto count = std::max<std::size_t>(speakers, std::bit_width(fed));
  std::array<float*, outlet::speakers> pointers{};
  planes.claim((1U << count) - 1);
  for (std::size_t i = 0; i < count; ++i) pointers[i] = planes[i];
  const Channels channels = std::span{pointers}.first(count);

  if (jump) {
    faded_low_pass_octaves_.jump(plan.faded_low_pass_octaves, quantum.now);
    compressor_.jump(plan.compressor);
  }
  const dsp::Slope high = high_pass_octaves_.next(plan.high_pass_octaves, jump, quantum);
  high_pass_.process(channels, high_pass_at(high.from, quantum.rate), high_pass_at(high.to, quantum.rate),
                     quantum.hold);
  for (std::size_t i = 0; i < max_eq_bands; ++i) filter_band(channels, bands_[i], plan.eq[i], jump, quantum);
  saturate(channels, drive_.next(plan.drive, jump, quantum));
  const dsp::Slope low = low_pass_octaves_.next(plan.low_pass_octaves, jump, quantum);
  const dsp::Slope faded = faded_low_pass_octaves_.next(plan.faded_low_pass_octaves, quantum.now, quantum.glide_quanta);
  low_pass_.process(channels, low_pass_at(std::max(low.from, faded.from), quantum.rate),
                    low_pass_at(std::max(low.to, faded.to), quantum.rate), quantum.hold);
  compressor_.process(channels, plan.compressor, quantum.rate);
  if (plan.delay.effect != nullptr) plan.delay.effect->process(channels, plan.delay, paused, jump, quantum);
  for (Effect* effect : plan.effects) {
    if (effect == nullptr) break;
    effect->process(channels.first(speakers), dsp::quantum);
    for (float* channel : channels) dsp::sanitize({channel, dsp::quantum});
  }

  const auto rings = [](const float* channel) { return dsp::measure({channel, dsp::quantum}).peak > 1e-7F; };
  if (fed != 0 || (paused && plan.delay.effect != nullptr) || std::ranges::any_of(channels, rings)) {
    // Long enough for all of a delay's line to empty, and for a compressor to let go.
    const float seconds = std::max(plan.delay.effect != nullptr ? longest_bus_delay : 0,
                                   plan.compressor ? 10 * plan.compressor->release : 0);
    awake_for_ = quanta_in(seconds, quantum.rate) + quantum.glide_quanta;
  } else if (awake_for_ > 0) {
    --awake_for_;
  }
}

void BusChain::filter_band(Channels channels, Band& band, const dsp::TwoPoleShape& wanted, bool jump,
                           const Quantum& quantum) {
  using Pole = dsp::TwoPoleShape;
  constexpr std::array parts{&Pole::warped, &Pole::damping, &Pole::input, &Pole::band, &Pole::low};
  if (wanted.is_flat() && band.now.is_flat()) return band.filter.process(channels, band.now, band.now, 0);
  // A band fades in and out at its own frequency, rather than sweeping from or to another.
  const Pole aim = wanted.is_flat() ? Pole{band.now.warped, band.now.damping} : wanted;
  Pole from;
  const bool was_flat = band.now.is_flat();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const dsp::Slope slope = band.glides[i].next(aim.*parts[i], jump || (was_flat && i < 2), quantum);
    from.*parts[i] = slope.from;
    band.now.*parts[i] = slope.to;
  }
  band.filter.process(channels, from, band.now, quantum.hold);
}

// The curve is x / √(1 + x²). Its mean from one sample to the next, which aliases far less than its value at each
// (Parker, Zavalishin and Le Bivic, 2016), is (x₀ + x₁) / (√(1 + x₀²) + √(1 + x₁²)).
void BusChain::saturate(Channels channels, dsp::Slope drive) {
  constexpr float unchanged_peak = 0.25F;
  const auto root = [](float x) { return std::sqrt(1 + x * x); };
  const dsp::Slope makeup{root(drive.from * unchanged_peak), root(drive.to * unchanged_peak)};
  // Taking the mean dulls the top octave, so the lowest drives are a crossfade.
  const dsp::Slope wet{std::min(1.0F, drive.from), std::min(1.0F, drive.to)};
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    float* samples = channels[channel];
    const float before = std::exchange(last_samples_[channel], samples[dsp::quantum - 1]);
    if (drive.from == 0 && drive.to == 0) continue;
    dsp::Block in, roots, clipped;
    in.samples[0] = before;
    std::copy_n(samples, dsp::quantum, in.data() + 1);
    for (int i = 0; i < static_cast<int>(in.samples.size()); ++i)
      roots.samples[i] =
          root(in.samples[i] * (drive.from + (drive.to - drive.from) * static_cast<float>(i) / dsp::quantum));
    for (std::size_t i = 0; i < dsp::quantum; ++i)
      clipped.samples[i] = (in.samples[i] + in.samples[i + 1]) / (roots.samples[i] + roots.samples[i + 1]);
    dsp::scale(samples, {1 - wet.from, 1 - wet.to}, samples);
    dsp::mix(clipped.data(), dsp::Route{samples, makeup * wet});
  }
}

}  // namespace knell
