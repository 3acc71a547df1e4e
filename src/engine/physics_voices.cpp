#include "engine/physics_voices.hpp"

#include <algorithm>
#include <cmath>

namespace knell {
namespace {

constexpr float rub_fade_seconds = 0.08F;

}  // namespace

void PhysicsVoices::play(std::span<const physics::Strike> strikes) {
  const std::uint64_t now = engine_.clock();
  for (const physics::Strike& strike : strikes) {
    const struck::Take take = bank_.impact(engine_.materials(), strike.material, strike.gain, strike.brightness);
    const auto delay = static_cast<std::uint64_t>(strike.delay * static_cast<float>(engine_.rate()));
    engine_.play(take.sound, {.position = engine_.space().to_game(strike.position),
                              .volume = take.volume,
                              .pitch = strike.pitch,
                              .loop = false,
                              .start_frame = delay > 0 ? now + delay : 0,
                              .min_distance = settings_.min_distance,
                              .max_distance = settings_.max_distance,
                              .category = Category::impacts,
                              .body = strike.body,
                              .kind = strike.kind,
                              .material = strike.material});
  }
}

Voice PhysicsVoices::play(const Footstep& step, Material ground) {
  const struck::Take take = bank_.footstep(engine_.materials(), ground, std::clamp(step.strength, 0.0F, 1.0F));
  return engine_.play(take.sound, {.position = step.position,
                                   .volume = take.volume * random_.uniform(0.9F, 1),
                                   .pitch = random_.uniform(0.96F, 1.04F),
                                   .loop = false,
                                   .category = Category::footsteps,
                                   .body = step.body,
                                   .kind = CueKind::footstep,
                                   .material = ground});
}

void PhysicsVoices::follow(std::span<const physics::Rub, physics::RubTracker::slots> rubs, float seconds) {
  for (std::size_t slot = 0; slot < rubs.size(); ++slot) {
    const physics::Rub& rub = rubs[slot];
    if (rub.gain > 0) {
      steer(loops_[slot][0], rub, rub.touch.a, rub.touch.b, seconds);
      steer(loops_[slot][1], rub, rub.touch.b, rub.touch.a, seconds);
    } else {
      for (Loop& loop : loops_[slot]) stop(loop);
    }
  }
}

void PhysicsVoices::steer(Loop& loop, const physics::Rub& rub, const ContactBody& body, const ContactBody& other,
                          float seconds) {
  const MaterialTable& materials = engine_.materials();
  const float brightness =
      physics::brightness_against(materials[body.material].timbre.hardness, materials[other.material].timbre.hardness);
  const float volume = rub.gain * brightness;
  const float pitch = rub.pitch * std::sqrt(physics::pitch_of(body, other));
  const Vec3 position = engine_.space().to_game(rub.touch.position);
  if (loop.material != body.material || loop.kind != rub.kind) stop(loop);
  if (engine_.is_playing(loop.voice)) {
    const float glide = std::min(seconds, rub_fade_seconds);
    engine_.set_volume(loop.voice, volume, glide);
    engine_.set_pitch(loop.voice, pitch, glide);
    engine_.set_position(loop.voice, position);
    return;
  }
  const Sound& texture =
      bank_.texture(materials, body.material, rub.kind == CueKind::roll ? Rubbing::roll : Rubbing::slide);
  const Voice voice = engine_.play(texture, {.position = position,
                                             .volume = volume,
                                             .pitch = pitch,
                                             .fade_in = rub_fade_seconds / 2,
                                             .offset = random_.uniform(0, 1.5F),
                                             .min_distance = settings_.min_distance,
                                             .max_distance = settings_.max_distance,
                                             .doppler = false,  // The point of contact hops from corner to corner.
                                             .category = Category::impacts,
                                             .body = body.mass > 0 ? body.id : rub.touch.a.id,
                                             .kind = rub.kind,
                                             .material = body.material});
  loop = {voice, body.material, rub.kind};
}

void PhysicsVoices::stop(Loop& loop) {
  if (loop.voice) engine_.stop(loop.voice, rub_fade_seconds);
  loop = {};
}

void PhysicsVoices::preload(Material material) {
  // The engine logs the error of a recording that cannot load.
  for (const Sound& sound : bank_.sounds(engine_.materials(), material)) static_cast<void>(engine_.preload(sound));
}

}  // namespace knell
