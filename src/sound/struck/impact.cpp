#include "knell/impact.hpp"

#include <memory>
#include <utility>

#include "base/built_in_materials.hpp"
#include "base/limited.hpp"
#include "dsp/denormals.hpp"
#include "sound/struck/events.hpp"

namespace knell {
namespace {

template <class Params>
float strength_in(const Params& params) {
  return limited_or(params.strength, 0, 1, Params{}.strength);
}

template <class Params>
float size_in(const Params& params) {
  return limited_or(params.size, min_object_size, max_object_size, 1);
}

/// A material's body, worked out for one sound.
struct LoneBody {
  LoneBody(const MaterialDesc& desc, const Shape& shape, float metres, std::optional<float> mass)
      : material(within_limits(desc)),
        resonator(struck::resonator_of(material, shape, metres, mass)),
        resonance(struck::resonance_of(material, resonator)) {}

  template <class Params>
  static LoneBody of(const MaterialDesc& desc, const Params& params) {
    const float size = size_in(params);
    std::optional<float> mass = params.mass;
    if (mass) *mass *= size * size * size;
    return {desc, {params.shape.form, params.shape.size * size, params.shape.solid}, size * struck::usual_metres, mass};
  }

  struck::Part part(std::optional<Vec3> spot = {}) const { return {material.timbre, resonator, resonance, spot}; }
  struck::Meeting meeting(float gain, std::uint64_t seed) const {
    return {.speed = gain * struck::fastest_hit,
            .size = resonator.size(),
            .other_hardness = material.timbre.hardness,
            .seed = seed};
  }

  MaterialDesc material;
  struck::Resonator resonator;
  struck::Resonance resonance;
};

MaterialDesc material_with(const Timbre& timbre) {
  MaterialDesc material = built_in_material(timbre.like);
  material.timbre = timbre;
  return material;
}

std::vector<float> frames_of(struck::Synth& synth, std::int64_t frames) {
  const dsp::FlushDenormals flush;
  std::vector<float> samples(static_cast<std::size_t>(frames));
  synth.render(0, samples);
  return samples;
}

/// Turned down further if it would pass full scale.
Samples at_gain(std::vector<float> samples, float gain) {
  float peak = 0;
  for (const float sample : samples) peak = std::max(peak, std::abs(sample));
  gain /= std::max(gain * peak, 1.0F);
  for (float& sample : samples) sample *= gain;
  return {.rate = struck::synth_rate, .interleaved = std::move(samples)};
}

Samples played(const struck::Score& score, float gain) {
  const auto synth = std::make_unique<struck::Synth>();
  synth->set_score(score);
  return at_gain(frames_of(*synth, synth->frames()), gain);
}

Sound struck_recording(const Sound& recording, float strength, float size, SoundSettings settings) {
  settings.volume_db += recording.settings().volume_db + db_from_gain(struck::gain_of_strength(strength));
  settings.pitch *= recording.settings().pitch / size;
  if (settings.pitch_randomness == 0) settings.pitch_randomness = recording.settings().pitch_randomness;
  if (settings.volume_randomness == 0) settings.volume_randomness = recording.settings().volume_randomness;
  return recording.with(std::move(settings));
}

}  // namespace

float usual_mass(const MaterialDesc& material, const Shape& shape) {
  return material.density *
         struck::volume_of(struck::resonator_of(within_limits(material), shape, struck::usual_metres, {}).solid);
}

Samples synthesize_impact(const MaterialDesc& material, const ImpactParams& params) {
  const LoneBody body = LoneBody::of(material, params);
  const float gain = struck::gain_of_strength(strength_in(params));
  return played(struck::impact_score(body.part(params.spot), body.meeting(gain, params.seed)), gain);
}

Samples synthesize_impact(const Timbre& timbre, const ImpactParams& params) {
  return synthesize_impact(material_with(timbre), params);
}

Samples synthesize_break(const MaterialDesc& material, const BreakParams& params) {
  const LoneBody body = LoneBody::of(material, params);
  const float gain = struck::gain_of_strength(strength_in(params));
  return played(struck::break_score(body.part(), body.meeting(gain, params.seed), params.pieces), gain);
}

Samples synthesize_footstep(const Timbre& ground, const FootstepParams& params) {
  const LoneBody floor(material_with(ground), {}, 0, {});
  const float strength = strength_in(params);
  return played(struck::footstep_score(floor.part(), {strength, params.seed, params.walker}),
                struck::gain_of_strength(strength));
}

Samples synthesize_rubbing(const Timbre& timbre, Rubbing how, std::uint64_t seed) {
  constexpr std::size_t settling = struck::synth_rate / 2, seam = struck::synth_rate / 10;
  const LoneBody body(material_with(timbre), {}, struck::usual_metres, {});
  const struck::Meeting meeting{.speed = 2, .seed = seed};
  const auto synth = std::make_unique<struck::Synth>();
  synth->set_score(struck::rubbing_score(body.part(), meeting, how));
  synth->rub(struck::rub_of(body.material.timbre, meeting, how));
  const auto frames = static_cast<std::size_t>(Random(seed).uniform(1.5F, 2.5F) * struck::synth_rate);
  std::vector<float> loop = frames_of(*synth, static_cast<std::int64_t>(settling + frames + seam));
  loop.erase(loop.begin(), loop.begin() + settling);
  // What follows the end fades into the start.
  for (std::size_t frame = 0; frame < seam; ++frame) {
    const float angle = struck::pi / 2 * static_cast<float>(frame) / seam;
    loop[frame] = std::sin(angle) * loop[frame] + std::cos(angle) * loop[frames + frame];
  }
  loop.resize(frames);
  return at_gain(std::move(loop), 1);
}

Sound impact_sound(const MaterialDesc& material, const ImpactParams& params, SoundSettings settings) {
  if (material.impact) {
    const float size = std::clamp(LoneBody::of(material, params).resonator.size(), min_object_size, max_object_size);
    return struck_recording(material.impact, strength_in(params), size, std::move(settings));
  }
  return Sound::generated([material, params] { return synthesize_impact(material, params); }, std::move(settings));
}

Sound footstep_sound(const MaterialDesc& ground, const FootstepParams& params, SoundSettings settings) {
  if (ground.footstep) return struck_recording(ground.footstep, strength_in(params), 1, std::move(settings));
  return Sound::generated([timbre = ground.timbre, params] { return synthesize_footstep(timbre, params); },
                          std::move(settings));
}

Sound break_sound(const MaterialDesc& material, const BreakParams& params, SoundSettings settings) {
  return Sound::generated([material, params] { return synthesize_break(material, params); }, std::move(settings));
}

}  // namespace knell
