#include "engine/physics_voices.hpp"

#include <algorithm>
#include <cmath>

namespace knell {
namespace {

constexpr float rub_fade_seconds = 0.08F;
constexpr float latest_strike_seconds = 0.1F;  // Any later, and it would be heard as another event.

}  // namespace

void PhysicsVoices::update(std::span<const physics::Strike> strikes,
                           std::span<const physics::Rub, physics::RubTracker::slots> rubs, float seconds) {
  play(strikes, seconds);
  follow(rubs, seconds);
  bank_.end_update();
}

void PhysicsVoices::play(std::span<const physics::Strike> strikes, float seconds) {
  const std::size_t waited = waiting_.size();
  for (const physics::Strike& strike : strikes) {
    if (!play(strike)) waiting_.push_back(strike);
  }
  // What waits was among the weakest of its update, so it takes its turn after the new. It has that turn however long
  // the update took, or a game that is slow for a moment would lose it.
  std::size_t kept = 0;
  for (std::size_t index = 0; index < waiting_.size(); ++index) {
    physics::Strike strike = waiting_[index];
    if (index < waited) strike.delay -= seconds;
    if (!play(strike) && strike.delay > -latest_strike_seconds) waiting_[kept++] = strike;
  }
  waiting_.resize(kept);
}

bool PhysicsVoices::play(const physics::Strike& strike) {
  const struck::Take take = bank_.impact(engine_.materials(), strike.material, strike.gain, strike.brightness);
  if (!take.sound) return false;
  const auto delay = static_cast<std::uint64_t>(std::max(strike.delay, 0.0F) * static_cast<float>(engine_.rate()));
  engine_.play(take.sound, {.position = engine_.space().to_game(strike.position),
                            .volume = take.volume,
                            .pitch = strike.pitch,
                            .loop = false,
                            .start_frame = delay > 0 ? engine_.clock() + delay : 0,
                            .min_distance = settings_.min_distance,
                            .max_distance = settings_.max_distance,
                            .category = Category::impacts,
                            .body = strike.body,
                            .kind = strike.kind,
                            .material = strike.material});
  return true;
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
    auto& [moving, met] = loops_[slot];
    if (rub.gain > 0) {
      steer(moving, rub, rub.touch.a, rub.touch.b, seconds);
    } else {
      stop(moving);
    }
    // What moves starts first, even if its texture must wait, since that is how captions tell the two apart.
    if (moving.voice) {
      steer(met, rub, rub.touch.b, rub.touch.a, seconds);
    } else {
      stop(met);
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
  const Sound texture =
      bank_.texture(materials, body.material, rub.kind == CueKind::roll ? Rubbing::roll : Rubbing::slide);
  if (!texture) return;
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
  const MaterialDesc& desc = engine_.materials()[material];
  for (const Sound& recording : {desc.impact, desc.footstep}) {
    if (recording) static_cast<void>(engine_.preload(recording));  // The engine logs an error.
  }
  bank_.preload(engine_.materials(), material);
}

}  // namespace knell
