// Controlling a voice that has been played.

#include <algorithm>

#include "engine/engine_parts.hpp"

namespace knell {

void Engine::stop(Voice voice, float fade) {
  VoiceState* state = parts_->voices.find(voice);
  if (state == nullptr) return;
  const std::uint64_t now = parts_->bus_time(*state);
  // One that is not sounding has nothing to fade.
  const bool sounding = state->begun() && !state->held;
  const std::uint64_t frames = sounding && parts_->accept("stop()", fade) ? parts_->time().frames(fade) : 0;
  if (frames == 0) {
    state->stop_time = 0;
  } else if (now + frames < state->stop_time) {
    state->stop_time = now + frames;
    state->volume.go_to(0, now, frames);
  }
}

void Engine::pause(Voice voice) {
  if (VoiceState* state = parts_->voices.find(voice)) state->paused = true;
}

void Engine::resume(Voice voice) {
  if (VoiceState* state = parts_->voices.find(voice)) state->paused = false;
}

void Engine::seek(Voice voice, double seconds) {
  VoiceState* state = parts_->voices.find(voice);
  if (state != nullptr && parts_->accept("seek()", seconds)) state->seek_to = std::clamp(seconds, 0.0, 1e9);
}

double Engine::playback_position(Voice voice) const {
  const VoiceState* state = parts_->voices.find(voice);
  if (state == nullptr) return 0;
  return state->seek_to || !state->playhead.source ? state->seek_to.value_or(0) : state->playhead.seconds();
}

bool Engine::is_playing(Voice voice) const {
  const VoiceState* state = parts_->voices.find(voice);
  return state != nullptr && !state->is_cut();
}

bool Engine::is_paused(Voice voice) const { return is_playing(voice) && parts_->voices.find(voice)->paused; }

std::span<const Voice> Engine::ended() const { return parts_->voices.ended(); }

void Engine::set_volume(Voice voice, float gain, float fade) {
  VoiceState* state = parts_->voices.find(voice);
  if (state != nullptr && state->stop_time == VoiceState::never)
    parts_->fade_to("set_volume()", state->volume, gain, {0, highest_gain}, fade, parts_->bus_time(*state));
}

void Engine::set_pitch(Voice voice, float pitch, float fade) {
  if (VoiceState* state = parts_->voices.find(voice))
    parts_->fade_to("set_pitch()", state->pitch, pitch, {0, highest_pitch_factor}, fade, parts_->bus_time(*state));
}

void Engine::set_pan(Voice voice, float pan, float fade) {
  if (VoiceState* state = parts_->voices.find(voice))
    parts_->fade_to("set_pan()", state->pan, pan, {-1, 1}, fade, parts_->bus_time(*state));
}

void Engine::set_position(Voice voice, Vec3 position) {
  VoiceState* state = parts_->voices.find(voice);
  if (state != nullptr && parts_->accept("set_position()", position))
    state->emitter.position = point_in_engine(parts_->space_of(state->emitter.rides), position);
}

void Engine::set_velocity(Voice voice, std::optional<Vec3> velocity) {
  VoiceState* state = parts_->voices.find(voice);
  if (state != nullptr && parts_->accept("set_velocity()", velocity))
    state->emitter.velocity = velocity ? std::optional{point_in_engine(space(), *velocity)} : std::nullopt;
}

void Engine::set_cone(Voice voice, const std::optional<Cone>& cone) {
  VoiceState* state = parts_->voices.find(voice);
  if (state != nullptr && parts_->accept("set_cone()", cone))
    state->emitter.cone = cone ? std::optional{shape_of(*cone, parts_->space_of(state->emitter.rides))} : std::nullopt;
}

void Engine::set_muffling(Voice voice, std::optional<float> transmission) {
  VoiceState* state = parts_->voices.find(voice);
  if (state != nullptr && parts_->accept("set_muffling()", transmission))
    state->emitter.transmission = transmission ? std::optional{std::clamp(*transmission, 0.0F, 1.0F)} : std::nullopt;
}

void Engine::set_parameter(const Parameter& parameter, float value, float seconds) {
  if (!parts_->accept("set_parameter()", value, seconds)) return;
  parts_->names.notice(parameter);
  const UpdateTime time = parts_->time();
  if (!parts_->parameters.set(parameter, value, time.now, time.now, time.frames(seconds)) &&
      parts_->logger.first_time(Logger::Once::no_parameter))
    log(LogLevel::warning, "there are too many parameters, so any further ones are ignored");
}

float Engine::parameter(const Parameter& parameter) const {
  return parts_->parameters.at(parameter, parts_->time().now);
}

VoiceStats Engine::stats() const {
  VoiceStats stats = parts_->manager.stats();
  stats.playing = static_cast<int>(parts_->voices.playing());
  stats.started += parts_->refused;
  stats.dropped += parts_->refused;
  return stats;
}

}  // namespace knell
