#include "sound/struck/synth.hpp"

#include <limits>
#include <utility>

#include "knell/math.hpp"

namespace knell::struck {
namespace {

using struck_kernels::hop;

constexpr float radians_per_hz = 2 * pi / synth_rate;
constexpr float quietest_mode = 5e-3F;  // Of the score's level.
constexpr float longest_seconds = 10;
constexpr int band_filter_hops = 30;  // The lowest band rings on for this long.
constexpr auto relaxed = std::memory_order_relaxed;

float amplitude_of(const Mode& mode, const Pulse& pulse) {
  return std::abs(mode.gain) * std::sqrt(pulse.power_at(mode.hz));
}

/// When something that the score's blows start at this amplitude has died away.
float time_of_silence(const Score& score, float amplitude, float loss, float damping) {
  const float nepers = std::log(amplitude / (quietest_mode * score.level));
  if (!(nepers > 0)) return 0;
  const float last_blow = score.blows.size() > 0 ? score.blows.end()[-1].time : 0;
  const float free = std::min(nepers / loss, std::max(score.damped_from - last_blow, 0.0F));
  return last_blow + free + (nepers / loss - free) / damping;
}

/// The time that a ring has had to decay in since `from`, counting damped time for more.
float decay_seconds(const Score& score, float from, float to) {
  return to - from + (score.damping - 1) * std::max(to - std::max(from, score.damped_from), 0.0F);
}

/// Calls `event` as often as chance has it in a hop.
template <class Event>
void at_random(Random& random, float per_second, Event event) {
  for (float expected = per_second * hop_seconds; expected > 0; expected -= 0.5F) {
    if (random.chance(std::min(expected, 0.5F))) event();
  }
}

}  // namespace

float likely_peak(const Score& score) {
  // What is gone within a few milliseconds never reaches its full height.
  const auto reached = [](float loss) { return 1 / (1 + 0.002F * loss); };
  float sum = 0, tones = 0, noise = 0;
  for (const Mode& mode : score.modes) {
    const float amplitude = amplitude_of(mode, score.pulse) / (1 + 0.3F * mode.loss / mode.hz);
    sum += amplitude;
    tones += square(amplitude) / 2 * reached(mode.loss);
  }
  for (std::size_t band = 0; band < noise_bands; ++band) {
    noise += score.rest.power[band] * score.pulse.power_at(band_hz[band]) * reached(score.rest.loss[band]) +
             score.burst.power[band] * reached(score.burst.loss[band]);
  }
  return std::sqrt(std::min(square(sum), 12 * tones) + 12 * noise);
}

void Synth::set_score(const Score& score) {
  score_ = score;
  next_hop_ = -1;
  if (score.is_rubbed) {
    frames_ = endless;
    group_ends_.fill(std::numeric_limits<float>::infinity());
    return;
  }
  group_ends_ = {};
  float seconds = 0;
  for (std::size_t index = score.modes.size(); index-- > 0;) {
    const Mode& mode = score.modes[index];
    seconds = std::max(seconds, time_of_silence(score, amplitude_of(mode, score.pulse), mode.loss, score.damping));
    group_ends_[index / mode_group] = seconds;
  }
  for (std::size_t band = 0; band < noise_bands; ++band) {
    const float rest = std::sqrt(score.rest.power[band] * score.pulse.power_at(band_hz[band]));
    seconds = std::max({seconds, time_of_silence(score, rest, score.rest.loss[band], score.damping),
                        time_of_silence(score, std::sqrt(score.burst.power[band]), score.burst.loss[band], 1)});
  }
  seconds = std::max({seconds, score.envelope.times.back(), 1.15F * score.debris.seconds, 0.02F});
  frames_ = static_cast<std::int64_t>(std::min(seconds, longest_seconds) * synth_rate);
}

void Synth::rub(const Rub& rub) {
  // A white force with a power of 1 is a blow of 1 at each sample, whose sounds add up for as long as they last.
  float power = 0;
  for (const Mode& mode : score_.modes) power += square(mode.gain) / 2 * rub.pulse.power_at(mode.hz) / mode.loss;
  for (std::size_t band = 0; band < noise_bands; ++band) {
    if (score_.rest.power[band] > 0)
      power += score_.rest.power[band] * rub.pulse.power_at(band_hz[band]) / score_.rest.loss[band];
    if (score_.burst.power[band] > 0)
      power += score_.burst.power[band] * rub.pulse.noise_power_at(band_hz[band]) / score_.burst.loss[band];
  }
  force_power_.store(power > 0 ? square(score_.level) / (power * synth_rate / 2) : 0, relaxed);
  corner_hz_.store(rub.pulse.corner_hz, relaxed);
  edge_hz_.store(rub.pulse.edge_hz, relaxed);
  noise_hz_.store(rub.pulse.noise_hz, relaxed);
  bumps_per_second_.store(rub.bumps_per_second, relaxed);
  hiss_.store(rub.hiss, relaxed);
}

float Synth::level_at(std::int64_t frame) const {
  if (score_.is_rubbed) return score_.level;
  const float share = static_cast<float>(frame) / static_cast<float>(frames_);
  const bool is_sustained = score_.envelope.times.back() > 0;
  return share < 1 ? score_.level * std::exp(-5.5F * (is_sustained ? square(share) : share)) : 0;
}

void Synth::render(std::int64_t first_frame, std::span<float> out) {
  constexpr auto hop_frames = static_cast<std::int64_t>(hop);
  const std::int64_t fade_frames = frames_ / 8;
  for (std::int64_t frame = first_frame; !out.empty();) {
    const std::int64_t wanted = frame / hop_frames;
    if (wanted != next_hop_ - 1 || frame == 0) {
      if (wanted != next_hop_) start_at(wanted);
      render_hop();
    }
    const std::span made = std::span(samples_).subspan(static_cast<std::size_t>(frame % hop_frames));
    const std::span part = out.first(std::min(made.size(), out.size()));
    std::copy_n(made.begin(), part.size(), part.begin());
    if (frames_ - frame < fade_frames + hop_frames) {
      for (std::int64_t left = frames_ - frame; float& sample : part)
        sample *= smoothstep(static_cast<float>(--left) / static_cast<float>(fade_frames));
    }
    frame += std::ssize(part);
    out = out.subspan(part.size());
  }
}

/// Past the start, each mode is given the amplitude that it would have had, in any phase.
void Synth::start_at(std::int64_t first_hop) {
  const float time = static_cast<float>(first_hop) * hop_seconds;
  next_hop_ = first_hop;
  random_ = Random(score_.seed + static_cast<std::uint64_t>(first_hop));
  modes_ = grains_ = {};
  grain_ends_ = {};
  band_states_ = {};
  quiet_hops_ = band_filter_hops;
  pulse_ = {.corner_hz = 0};
  pulse_states_ = {};
  is_damped_ = false;
  tune_modes(1);
  noise_.start(score_, *source_);
  for (next_blow_ = 0; next_blow_ < score_.blows.size() && score_.blows[next_blow_].time < time; ++next_blow_) {
    const Blow& blow = score_.blows[next_blow_];
    const bool is_last = next_blow_ + 1 == score_.blows.size() || score_.blows[next_blow_ + 1].time >= time;
    noise_.excite(square(blow.gain));
    noise_.wait(decay_seconds(score_, blow.time, is_last ? time : score_.blows[next_blow_ + 1].time));
    for (std::size_t index = 0; index < score_.modes.size(); ++index) {
      const Mode& mode = score_.modes[index];
      const float nepers = std::min(mode.loss * decay_seconds(score_, blow.time, time), 20.0F);
      const float added =
          blow.gain * amplitude_of(mode, score_.pulse) * std::sin(mode.hz * radians_per_hz) * std::exp(-nepers);
      modes_.last[index] = std::copysign(std::hypot(modes_.last[index], added), mode.gain);
    }
  }
}

void Synth::tune_modes(float damping) {
  modes_.count = score_.modes.size();
  for (std::size_t index = 0; index < modes_.count; ++index) {
    const Mode& mode = score_.modes[index];
    const float kept = std::exp(-mode.loss * damping / synth_rate), radians = mode.hz * radians_per_hz;
    modes_.feedback1[index] = 2 * kept * std::cos(radians);
    modes_.feedback2[index] = -kept * kept;
    modes_.input[index] = mode.gain * std::cos(radians / 2);
  }
}

void Synth::render_hop() {
  const float time = static_cast<float>(next_hop_) * hop_seconds;
  if (!is_damped_ && score_.damping != 1 && time >= score_.damped_from) {
    is_damped_ = true;
    tune_modes(score_.damping);
    noise_.damp(score_);
  }
  while (modes_.count > 0 && time > group_ends_[(modes_.count - 1) / mode_group]) {
    const std::size_t first = (modes_.count - 1) / mode_group * mode_group;
    for (auto* values : {&modes_.last, &modes_.before_last, &modes_.input})
      std::fill_n(&(*values)[first], mode_group, 0.0F);
    modes_.count = first;
  }
  HopSamples force{};
  const bool is_driven = strike(time, force);
  const bool has_noise = noise_.advance(score_, time);
  quiet_hops_ = has_noise ? 0 : std::min(quiet_hops_ + 1, band_filter_hops);
  age_grains();
  if (has_noise && score_.grains.per_second != Grains{}.per_second) add_grains();
  if (time < score_.debris.seconds) add_debris(time);
  const float* white = quiet_hops_ < band_filter_hops ? &source_->white[random_.below(NoiseSource::offsets)] : nullptr;
  struck_kernels::render_hop(
      {modes_, is_driven ? force.data() : nullptr, grains_, source_->filters, band_states_, white, noise_.power()},
      samples_.data());
  if (next_hop_++ == 0) samples_[0] = 0;
}

/// False if there is no force in this hop.
bool Synth::strike(float time, HopSamples& force) {
  const Pulse pulse = score_.is_rubbed
                          ? Pulse{corner_hz_.load(relaxed), edge_hz_.load(relaxed), noise_hz_.load(relaxed)}
                          : score_.pulse;
  if (pulse != pulse_) {
    pulse_ = pulse;
    pulse_poles_ = {std::exp(-pulse.corner_hz * radians_per_hz), std::exp(-pulse.edge_hz * radians_per_hz)};
    noise_.set_pulse(score_, pulse);
  }
  bool is_struck = score_.is_rubbed;
  if (score_.is_rubbed) roughen(force);
  for (; next_blow_ < score_.blows.size() && score_.blows[next_blow_].time < time + hop_seconds; ++next_blow_) {
    const Blow& blow = score_.blows[next_blow_];
    force[std::clamp(static_cast<int>((blow.time - time) * synth_rate), 1, int{hop - 1})] += blow.gain;
    noise_.excite(square(blow.gain));
    is_struck = true;
  }
  auto [slow, quick] = pulse_states_;
  if (!is_struck && std::abs(slow) + std::abs(quick) < 1e-3F * (1 - pulse_poles_[0])) return false;
  const auto [slow_pole, quick_pole] = pulse_poles_;
  for (float& sample : force) {
    slow = slow_pole * slow + (1 - slow_pole) * sample;
    // Its change, since a surface radiates by its velocity: a slow push makes no sound.
    const float before = std::exchange(quick, quick_pole * quick + (1 - quick_pole) * slow);
    sample = quick - before;
  }
  pulse_states_ = {slow, quick};
  return true;
}

/// A surface goes by as a hiss and as bumps of uneven height.
void Synth::roughen(HopSamples& force) {
  const float power = force_power_.load(relaxed), hiss = hiss_.load(relaxed), bumps = bumps_per_second_.load(relaxed);
  const float* white = &source_->white[random_.below(NoiseSource::offsets)];
  const float hiss_gain = std::sqrt(power * hiss);
  for (std::size_t frame = 0; frame < hop; ++frame) force[frame] = hiss_gain * white[frame];
  float energy = power * hiss * hop;
  at_random(random_, bumps, [&] {
    const float height =
        std::sqrt(power * (1 - hiss) * synth_rate / bumps) * 0.91F * bell_curve(random_) * random_.uniform(0.2F, 1.8F);
    force[random_.below(hop)] += height;
    energy += square(height);
  });
  noise_.excite(energy);
}

void Synth::add_grains() {
  constexpr float faintest = 14, loudest = 420;  // A grain's energy over the noise's spectral density.
  const Grains& grains = score_.grains;
  for (std::size_t kind = 0; kind < grains.per_second.size(); ++kind) {
    at_random(random_, grains.per_second[kind], [&] {
      const bool is_bubble = kind > 0 && random_.chance(grains.bubbles);
      const float hz = is_bubble ? log_uniform(random_, 500, 10000) : random_.uniform(500, 10000);
      // A bubble's damping and rise are van den Doel's (2005).
      const float loss = is_bubble
                             ? hz * (0.043F + 0.0014F * std::sqrt(hz))
                             : std::min(log_uniform(random_, 0.64F, 1.57F) / Grains::decay_seconds[kind], hz / 0.3F);
      const float rarity = random_.uniform(std::pow(faintest / loudest, grains.exponent), 1);
      const std::size_t band = band_of(hz);
      const float density = noise_.rough_power()[band] / (band_hz[band] * std::numbers::ln2_v<float> / 2);
      const float energy = faintest * std::pow(rarity, -1 / grains.exponent) * density;
      add_grain({hz, loss, std::sqrt(4 * energy * loss)}, is_bubble ? 0.1F : 0, !is_bubble && loss > 0.5F * hz);
    });
  }
}

void Synth::add_debris(float time) {
  const Debris& debris = score_.debris;
  // Half of the hits are pieces that part at once, and half are pieces that land later.
  const float late = time / debris.seconds;
  const float share = 6 * std::exp(-12 * late) + 6 * late * square(1 - late);
  at_random(random_, debris.hits * share / debris.seconds, [&] {
    // A piece is hit three times or so, and keeps its note.
    Random piece(score_.seed ^ (random_.below(8) + static_cast<std::uint64_t>(late * debris.hits / 3)));
    float hz = log_uniform(piece, debris.lowest_hz, debris.highest_hz);
    const float spacing = hz, loss_factor = log_uniform(piece, debris.least_loss_factor, debris.most_loss_factor);
    const float gain = debris.gain * std::exp(0.8F * std::min(bell_curve(random_), 2.0F) - 2.5F * late);
    if (debris.rise == 0) add_grain({std::min(hz, 9000.0F), 2500, 2 * gain}, 0, true);  // The click of the contact.
    for (int mode = 0; mode < debris.modes && hz < highest_mode_hz; ++mode) {
      add_grain({hz, pi * hz * loss_factor, gain * random_.uniform(0.1F, 1.5F)}, debris.rise, false);
      hz += spacing * piece.uniform(0.3F, 0.9F);
    }
  });
}

/// A click starts in the phase at which it moves no net air, so that many of them do not boom.
void Synth::add_grain(const Mode& grain, float rise, bool is_click) {
  constexpr float nepers_heard = 5.5F;
  const auto ends = std::span(grain_ends_).first(grains_.count);
  auto slot = static_cast<std::size_t>(std::ranges::min_element(ends) - ends.begin());
  if (grains_.count < Resonators::capacity && (ends.empty() || ends[slot] > next_hop_)) slot = grains_.count++;
  const float kept = std::exp(-grain.loss / synth_rate), radians = grain.hz * radians_per_hz;
  const float gain = random_.chance(0.5F) ? grain.gain : -grain.gain,
              start = is_click ? std::atan2(kept * std::sin(radians), kept * std::cos(radians) - 1) : 0;
  const float hops = nepers_heard / (grain.loss * hop_seconds);
  grains_.feedback1[slot] = 2 * kept * std::cos(radians);
  grains_.feedback2[slot] = -kept * kept;
  grains_.last[slot] = gain * std::sin(start - radians) / kept;
  grains_.before_last[slot] = gain * std::sin(start - 2 * radians) / square(kept);
  const float risen = std::min(radians * (1 + rise * nepers_heard), highest_mode_hz * radians_per_hz);
  grain_glides_[slot] = rise > 0 ? (2 * kept * std::cos(risen) - grains_.feedback1[slot]) / (hops + 1) : 0;
  grain_ends_[slot] = next_hop_ + 1 + static_cast<std::int64_t>(hops);
}

void Synth::age_grains() {
  for (std::size_t slot = 0; slot < grains_.count; ++slot) {
    grains_.feedback1[slot] += grain_glides_[slot];
    if (grain_ends_[slot] == next_hop_) grains_.last[slot] = grains_.before_last[slot] = grain_glides_[slot] = 0;
  }
  while (grains_.count > 0 && grain_ends_[grains_.count - 1] <= next_hop_) --grains_.count;
}

}  // namespace knell::struck
