#include "knell/impact.hpp"

#include <utility>

#include "base/limited.hpp"
#include "sound/struck/blow.hpp"

namespace knell {
namespace {

ImpactParams limited_params(ImpactParams params) {
  params.strength = limited_or(params.strength, 0, 1, ImpactParams{}.strength);
  params.size = limited_or(params.size, min_object_size, max_object_size, ImpactParams{}.size);
  return params;
}

FootstepParams limited_params(FootstepParams params) {
  params.strength = limited_or(params.strength, 0, 1, FootstepParams{}.strength);
  return params;
}

Sound struck_recording(const Sound& recording, float strength, float size, SoundSettings settings) {
  settings.volume_db += recording.settings().volume_db + db_from_gain(struck::gain_of_strength(strength));
  settings.pitch *= recording.settings().pitch / size;
  if (settings.pitch_randomness == 0) settings.pitch_randomness = recording.settings().pitch_randomness;
  if (settings.volume_randomness == 0) settings.volume_randomness = recording.settings().volume_randomness;
  return recording.with(std::move(settings));
}

}  // namespace

Samples synthesize_impact(const Timbre& timbre, const ImpactParams& params) {
  return struck::impact_at_rate(within_limits(timbre), limited_params(params), struck::full_rate);
}

Samples synthesize_footstep(const Timbre& ground, const FootstepParams& params) {
  return struck::footstep_at_rate(within_limits(ground), limited_params(params), struck::full_rate);
}

Sound impact_sound(const MaterialDesc& material, const ImpactParams& params, SoundSettings settings) {
  const ImpactParams limited = limited_params(params);
  if (material.impact) return struck_recording(material.impact, limited.strength, limited.size, std::move(settings));
  return Sound::generated([timbre = material.timbre, params] { return synthesize_impact(timbre, params); },
                          std::move(settings));
}

Sound footstep_sound(const MaterialDesc& ground, const FootstepParams& params, SoundSettings settings) {
  const FootstepParams limited = limited_params(params);
  if (ground.footstep) return struck_recording(ground.footstep, limited.strength, 1, std::move(settings));
  return Sound::generated([timbre = ground.timbre, params] { return synthesize_footstep(timbre, params); },
                          std::move(settings));
}

}  // namespace knell
