// Starting a voice: a sound's settings, the play's options and the random draws become its state.

#include <algorithm>

#include "engine/engine_parts.hpp"

namespace knell {
namespace {

int usual_priority(Category category) {
  return category.is_within(Category::music) || category.is_within(Category::voice) || category.is_within(Category::ui)
             ? 1
             : 0;
}

/// Makes room for one more copy of a sound that has a limit, by stopping its oldest.
void limit_copies(const SoundDefinition& sound, std::span<VoiceState* const> voices) {
  int allowed = sound.settings.max_copies - 1;
  if (allowed < 0) return;
  for (std::size_t i = voices.size(); i-- > 0;) {
    VoiceState& voice = *voices[i];
    const bool is_copy = !voice.ended && voice.stop_time == VoiceState::never && voice.sound.get() == &sound;
    if (is_copy && allowed-- <= 0) voice.stop_time = 0;
  }
}

}  // namespace

float Engine::Parts::usable(float value, float lowest, float highest, float otherwise) {
  return accept("play()", value) ? std::clamp(value, lowest, highest) : otherwise;
}

void Engine::Parts::choose_and_draw(VoiceState& voice) {
  const auto draw = [&](float amount) { return amount == 0 ? 1 : 1 + amount * (2 * random.uniform() - 1); };
  for (voice.chosen = voice.sound;; voice.chosen = history.pick(voice.chosen, random)) {
    const SoundSettings& own = voice.chosen->settings;
    const float pitch = voice.own_pitch * own.pitch * draw(own.pitch_randomness);
    const float gain = voice.own_gain * gain_from_db(own.volume_db) * draw(own.volume_randomness);
    voice.own_pitch = std::clamp(pitch, 0.0F, highest_pitch_factor);
    voice.own_gain = std::clamp(gain, 0.0F, highest_gain);
    voice.loop = voice.loop || own.loop;
    if (!voice.material) voice.material = own.material;
    if (voice.chosen->content) return;
  }
}

Emitter Engine::Parts::emitter_of(const SoundSettings& own, const PlayOptions& options) {
  const Space space = space_of(options.ride_with_listener);
  const float nearest = usable(options.min_distance.value_or(own.min_distance), 1e-3F, 1e9F, 1);
  const float farthest =
      usable(options.max_distance.value_or(own.max_distance), nearest, 1e12F, std::max(nearest, 100.0F));
  Emitter emitter{.position = point_in_engine(space, options.position.value_or(Vec3{})),
                  .curve = {nearest, farthest, options.falloff.value_or(own.falloff)},
                  .rides = options.ride_with_listener,
                  .doppler = options.doppler.value_or(own.doppler),
                  .radius = usable(options.radius.value_or(own.radius), 0, 1e9F, 0),
                  .reverb_send = usable(options.reverb_send.value_or(own.reverb_send), 0, 100, 1),
                  .body = options.body};
  if (options.velocity && accept("play()", options.velocity))
    emitter.velocity = point_in_engine(space, *options.velocity);
  if (options.cone && accept("play()", options.cone)) emitter.cone = shape_of(*options.cone, space);
  return emitter;
}

Voice Engine::play(const Sound& sound, const PlayOptions& options) {
  Parts& parts = *parts_;
  // A sound from nowhere cannot be placed, and anywhere else it could be a blast.
  if (!sound || !parts.accept("play()", options.position)) return {};
  const auto& definition = SoundAccess::definition(sound);
  const SoundSettings& own = definition->settings;
  if (parts.voices.is_full()) {
    ++parts.refused;
    if (parts.logger.first_time(Logger::Once::no_emitter))
      log(LogLevel::warning, "every emitter is taken, so a sound was dropped; raise EngineSettings::emitters");
    return {};
  }
  if (!parts.history.admit(definition, std::max(options.start_frame, clock()), rate())) return {};
  limit_copies(*definition, parts.voices.all());

  VoiceState& voice = parts.voices.add(options.caption);
  voice.sound = definition;
  voice.material = options.material;
  parts.choose_and_draw(voice);
  const Category category = options.category.value_or(own.category);
  voice.bus = parts.bus_of(category);
  if (parts.names.is_on()) parts.names.define_parameters_of(*definition);
  voice.priority = options.priority.value_or(own.priority.value_or(usual_priority(category)));
  voice.spatial = options.position || options.ride_with_listener;
  voice.emitter = parts.emitter_of(own, options);
  voice.loop = options.loop.value_or(voice.loop);
  voice.paused = options.paused;
  voice.start_frame = std::min(options.start_frame, VoiceState::never / 2);
  voice.volume = Fade::steady(parts.usable(options.volume, 0, highest_gain, 1));
  voice.pitch = Fade::steady(parts.usable(options.pitch, 0, highest_pitch_factor, 1));
  voice.pan = Fade::steady(parts.usable(options.pan, -1, 1, 0));
  voice.fade_in = parts.usable(options.fade_in, 0, 1e9F, 0);
  voice.kind = options.kind;
  if (options.offset != 0) seek(voice.handle, options.offset);

  if (parts.waiting_since.load(std::memory_order_relaxed) == VoiceState::never)
    parts.waiting_since.store(clock(), std::memory_order_relaxed);
  parts.warn_if_never_updated();
  return voice.handle;
}

Status Engine::preload(const Sound& sound) {
  if (sound) parts_->names.define_parameters_of(*SoundAccess::definition(sound));
  return sound ? load_and_report(*SoundAccess::definition(sound), parts_->logger) : sound.preload();
}

}  // namespace knell
