// Controlling a voice that has been played.

#include <algorithm>

#include "engine/engine_parts.hpp"
#include "voices/voice_curves.hpp"

namespace knell {
namespace {

float held_parameter(float value) { return std::clamp(value, -highest_parameter, highest_parameter); }

}  // namespace

void Engine::stop(Voice voice, float fade, const When& when) {
  if (parts_->voices.find(voice) == nullptr) return;
  parts_->manager.change({Change::Kind::stop, voice, when, parts_->accept("stop()", fade) ? fade : 0}, parts_->time());
}

void Engine::release(Voice voice, const When& when) {
  if (parts_->voices.find(voice) != nullptr)
    parts_->manager.change({Change::Kind::release, voice, when}, parts_->time());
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
  if (state->seek_to || !state->loaded) return state->seek_to.value_or(0);
  const auto is_under_way = [&](const Layer& first) {
    return !first.over && (first.playhead.position_at <= parts_->last_update.now || first.shaping.delay <= 0);
  };
  if (state->layers.empty() || !is_under_way(state->layers.front()))
    return std::max(0.0, state->sound_time(parts_->categories.clock(state->bus))) / rate();
  const Layer& layer = state->layers.front();
  const Playhead& playhead = layer.playhead;
  return layer.shaping.delay + playhead.seconds() -
         static_cast<double>(playhead.timeline.first()) / playhead.source->format().rate;
}

bool Engine::is_playing(Voice voice) const {
  const VoiceState* state = parts_->voices.find(voice);
  return state != nullptr && !state->is_cut();
}

bool Engine::is_paused(Voice voice) const { return is_playing(voice) && parts_->voices.find(voice)->paused; }

std::span<const Voice> Engine::ended() const { return parts_->voices.ended(); }

void Engine::set_volume(Voice voice, float gain, float fade) {
  VoiceState* state = parts_->voices.find(voice);
  if (state == nullptr || state->stop_time != VoiceState::never) return;
  parts_->fade_to("set_volume()", state->volume, gain, {0, highest_gain}, fade, parts_->voice_time(*state));
  state->volume.equal_power = true;
}

void Engine::set_pitch(Voice voice, float pitch, float fade) {
  if (VoiceState* state = parts_->voices.find(voice))
    parts_->fade_to("set_pitch()", state->pitch, pitch, {0, highest_pitch_factor}, fade, parts_->voice_time(*state));
}

void Engine::set_pan(Voice voice, float pan, float fade) {
  if (VoiceState* state = parts_->voices.find(voice))
    parts_->fade_to("set_pan()", state->pan, pan, {-1, 1}, fade, parts_->voice_time(*state));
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

std::span<const MarkerEvent> Engine::markers() const { return parts_->manager.markers(); }

void Engine::set_parameter(const Parameter& parameter, float value, float seconds, const When& when) {
  parts_->names.notice(parameter);
  if (parts_->accept("set_parameter()", value, seconds))
    parts_->manager.change({Change::Kind::set, {}, when, seconds, {parameter, held_parameter(value)}}, parts_->time());
}

void Engine::set_parameter(Voice voice, const Parameter& parameter, float value, float seconds, const When& when) {
  parts_->names.notice(parameter);
  if (parts_->voices.find(voice) != nullptr && parts_->accept("set_parameter()", value, seconds))
    parts_->manager.change({Change::Kind::set, voice, when, seconds, {parameter, held_parameter(value)}},
                           parts_->time());
}

float Engine::parameter(Voice voice, const Parameter& parameter) const {
  const VoiceState* state = parts_->voices.find(voice);
  if (state == nullptr) return 0;
  const VoiceCurves curves{*state, parts_->parameters};
  // A voice keeps its distance only if it has curves of its own.
  if (parameter == Parameter::distance && state->spatial && curves.find(parameter) == nullptr)
    return parts_->listeners.of(state->emitter).distance_to(state->emitter);
  return curves.parameter(parameter, parts_->time().now);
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
