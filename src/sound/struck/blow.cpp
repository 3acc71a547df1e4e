#include "sound/struck/blow.hpp"

#include <algorithm>
#include <vector>

#include "dsp/mix.hpp"
#include "sound/struck/modes.hpp"
#include "sound/struck/noise.hpp"
#include "sound/struck/struck_kernels.hpp"

namespace knell::struck {
namespace {

/// One excitation of an object.
struct Blow {
  float strength = 1;  ///< Sets the brightness.
  float size = 1;
  float peak = 1;    ///< Before dulling takes its part.
  float attack = 0;  ///< Seconds, on top of the material's own.
  float start = 0;   ///< Seconds.
};

std::size_t blow_frames(float seconds, int rate) {
  return static_cast<std::size_t>(seconds * static_cast<float>(rate)) + 1;
}

float noise_corner_hz(const Timbre& timbre, float strength) { return timbre.noise_hz * std::exp2(2 * (strength - 1)); }

std::vector<float> noise_burst(const Timbre& timbre, const Blow& blow, std::size_t most_frames, int rate,
                               std::uint64_t seed) {
  const std::size_t frames = struck_kernels::whole_quanta(blow_frames(timbre.noise_ring * 1.25F, rate));
  const float kept = std::exp(-nepers_in_60_db / (timbre.noise_ring * static_cast<float>(rate)));
  std::vector<float> burst = grainy_noise(std::min(frames, most_frames), timbre.grains, kept, rate, seed);
  struck_kernels::BandPass filter = noise_filter(noise_corner_hz(timbre, blow.strength) / blow.size, rate);
  struck_kernels::band_pass(filter, burst);
  return burst;
}

/// Takes out the part of `noise` that runs with or against `tone`. In a thud of a few cycles that part would make one
/// seed far louder than the next.
void decorrelate(std::span<float> noise, std::span<const float> tone) {
  tone = tone.first(noise.size());
  const float tone_energy = struck_kernels::dot(tone, tone);
  if (tone_energy > 0) struck_kernels::add_scaled(tone, -struck_kernels::dot(noise, tone) / tone_energy, noise);
}

/// Smoothly up from silence over the first `frames` of a run of samples, which may run backwards.
template <class Iterator>
void ramp_from_silence(Iterator sample, std::size_t frames) {
  for (std::size_t frame = 0; frame < frames; ++frame, ++sample) {
    const float share = static_cast<float>(frame) / static_cast<float>(frames);
    *sample *= share * share * (3 - 2 * share);
  }
}

/// A softer hit sinks under everything else sooner, so it is kept for 40 dB of its fall, and the hardest for 55.
float seconds_kept(const Timbre& timbre, std::span<const Mode> modes, float strength) {
  const float rings = (40 + 15 * strength) / 60;
  float seconds = timbre.noise_ring * rings;
  for (const Mode& mode : modes) seconds = std::max(seconds, mode.delay + mode.ring * rings);
  return seconds;
}

/// About where such a hit peaks before it is dulled. Scaling by this rather than by the true peak, which is a matter of
/// chance, keeps one seed as loud as another.
float usual_peak(const Timbre& timbre, std::span<const Mode> modes, float noise_energy, int rate) {
  float tone = 0;
  for (const Mode& mode : modes) tone += mode.amplitude;
  const float noise_rms =
      std::sqrt(noise_energy * 2 * nepers_in_60_db / (timbre.noise_ring * static_cast<float>(rate)));
  return std::hypot(0.8F * tone, 3.2F * noise_rms);
}

/// Peaks at about the blow's share of the timbre's level in the hardest hit, and never above.
std::vector<float> blow_samples(const Timbre& timbre, const Blow& blow, int rate, Random& random) {
  std::vector<Mode> modes = modes_of(timbre, blow.strength, blow.size, rate, random);
  if (timbre.noise == 1) modes.clear();
  const std::size_t frames = blow_frames(seconds_kept(timbre, modes, blow.strength), rate);
  std::vector<float> out(struck_kernels::whole_quanta(frames));
  float tone_energy = 0;
  for (const Mode& mode : modes) {
    add_mode(mode, rate, out);
    tone_energy += energy_of(mode, rate);
  }
  std::vector<float> noise = noise_burst(timbre, blow, out.size(), rate, random.next());
  decorrelate(noise, out);
  const float noise_energy = modes.empty() ? 1 : tone_energy * timbre.noise / (1 - timbre.noise);
  struck_kernels::add_scaled(noise, gain_for_energy(noise, noise_energy), out);

  const float softness = 1 - timbre.hardness;
  const float attack = blow.attack + (0.0001F + 0.002F * softness * softness) * (2 - blow.strength);
  const std::span sound = std::span(out).first(frames);
  ramp_from_silence(sound.begin(), std::min(blow_frames(attack, rate), frames));
  ramp_from_silence(sound.rbegin(), frames / 6);
  const float peak = std::max(usual_peak(timbre, modes, noise_energy, rate), dsp::measure(sound).peak);
  struck_kernels::scale(timbre.level * blow.peak / peak, out);
  out.resize(frames);
  return out;
}

void add_blow(const Timbre& timbre, const Blow& blow, Random& random, Samples& out) {
  const std::vector<float> sound = blow_samples(timbre, blow, out.rate, random);
  const std::size_t start = blow_frames(blow.start, out.rate) - 1;
  out.interleaved.resize(std::max(out.interleaved.size(), start + sound.size()));
  for (std::size_t frame = 0; frame < sound.size(); ++frame) out.interleaved[start + frame] += sound[frame];
}

}  // namespace

Samples impact_at_rate(const Timbre& timbre, const ImpactParams& params, int rate) {
  Random random(params.seed);
  const Blow blow{.strength = params.strength, .size = params.size, .peak = gain_of_strength(params.strength)};
  return {.rate = rate, .interleaved = blow_samples(timbre, blow, rate, random)};
}

Samples footstep_at_rate(const Timbre& ground, const FootstepParams& params, int rate) {
  Random random(params.seed);
  const float peak = 0.52F * gain_of_strength(params.strength);  // The three parts together stay under full scale.
  const float strength = 0.15F + 0.6F * params.strength;
  const float toe_delay = std::lerp(0.13F, 0.045F, params.strength) * random.uniform(0.88F, 1.12F);
  Timbre underfoot = ground;
  underfoot.ring = std::min(ground.ring, 0.3F);  // The sole stays on the ground and damps it.
  Timbre scuff = ground;
  scuff.noise = 1;

  Samples out{.rate = rate};
  add_blow(underfoot, {.strength = strength, .size = 1.25F, .peak = peak}, random, out);
  add_blow(underfoot, {.strength = strength, .size = 1.05F, .peak = 0.5F * peak, .start = toe_delay}, random, out);
  add_blow(scuff,
           {.strength = strength + 0.25F,
            .peak = 0.4F * peak * std::sqrt(ground.noise),
            .attack = ground.noise_ring / 5,
            .start = std::max(toe_delay - ground.noise_ring / 5, 0.0F)},
           random, out);
  return out;
}

int rate_needed(const Timbre& timbre, float strength) {
  // A little noise is a tick under the modes; where it is much of the sound, its slope is kept for two octaves more.
  float highest_hz = noise_corner_hz(timbre, strength) * (timbre.noise > 0.05F ? 4.0F : 1.0F);
  for (const float ratio : timbre.mode_ratios) {
    if (ratio > 6 * corner_ratio(strength)) continue;  // Dulled by more than 15 dB.
    highest_hz = std::max(highest_hz, timbre.base_hz * ratio * (1 + timbre.bubbles));
  }
  for (const int rate : {16000, 24000, 32000}) {
    if (highest_hz < 0.38F * static_cast<float>(rate)) return rate;
  }
  return full_rate;
}

}  // namespace knell::struck
