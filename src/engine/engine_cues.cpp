// Cues, which are made only when a game asks for them.

#include <algorithm>
#include <tuple>
#include <utility>

#include "engine/engine_parts.hpp"

namespace knell {

Cue Engine::Parts::cue_of(const VoiceState& voice, const Arrival& arrival, const Viewpoint& viewpoint) {
  const SoundSettings& own = voice.sound->settings;
  std::string_view caption = voices.caption_of(voice.played());
  if (caption.empty()) caption = voice.caption;
  const bool is_new = manager.has_just_begun(voice);
  const BusClock& clock = categories.clock(voice.bus);
  const float volume =
      is_new ? voice.volume.highest_from(voice.heard_time(clock.now())) : voice.heard_value(voice.volume, clock.next());
  Cue cue{.voice = voice.handle,
          .kind = voice.kind,
          .category = categories[voice.bus].name,
          .priority = voice.priority,
          .material = voice.material,
          .caption = caption,
          .name = own.name,
          .loudness = manager.level_now(voice, last_update) * volume * arrival.gain,
          .began = is_new};
  cue.muffled = arrival.muffled;
  cue.played_as = voice.played().handle;
  cue.start_frame = voice.start_frame;
  for (const Layer& layer : voice.layers) {
    const Playhead& playhead = layer.playhead;
    if (playhead.timeline.end() == endless) continue;
    const double frames_a_second = playhead.step * settings.rate;
    const auto played =
        static_cast<float>((playhead.position - static_cast<double>(playhead.timeline.first())) / frames_a_second);
    const auto remaining =
        static_cast<float>((static_cast<double>(playhead.timeline.end()) - playhead.position) / frames_a_second);
    if (played + remaining > cue.played + cue.remaining)
      std::tie(cue.played, cue.remaining) = std::pair{played, remaining};
  }
  for (const Score& score : voice.scores) {
    if (!score.has_markers) continue;
    const auto line = manager.ruler(score, voice, last_update)
                          .subtitle_at(std::max(last_update.now, voice.start_frame), settings.rate);
    if (!line) continue;
    cue.caption = line->text;
    cue.played = static_cast<float>(line->played);
    cue.remaining = static_cast<float>(line->remaining);
  }
  if (!voice.spatial) return cue;

  const Bearing bearing = viewpoint.bearing(voice.emitter, arrival);
  cue.loudness *= bearing.distance_gain * bearing.cone_gain;
  cue.spatial = true;
  cue.position = settings.space.to_game(arrival.position);
  cue.direction = bearing.direction;
  cue.distance = arrival.distance;
  return cue;
}

void Engine::Parts::add_cue(const VoiceState& voice, const Arrival& arrival, std::size_t listener,
                            std::vector<Cue>& list) {
  const Viewpoint& viewpoint = listeners[listener];
  const Emitter& emitter = voice.emitter;
  if (!voice.spatial || emitter.listener == listener)
    list.push_back(cue_of(voice, arrival, viewpoint));
  else if (!emitter.rides && viewpoint.distance_gain(emitter, viewpoint.distance_to(emitter)) > 0)
    list.push_back(cue_of(voice, estimate_arrival(emitter, viewpoint, acoustics), viewpoint));
}

std::span<const Cue> ListenerHandle::cues() {
  Engine::Parts& parts = *engine_->parts_;
  if (index_ >= parts.listeners.ears().size()) return {};
  auto& [list, is_current] = parts.cues[index_];
  if (std::exchange(is_current, true)) return list;
  list.clear();
  for (const Heard& heard : parts.manager.heard())
    if (heard.traced && heard.voice->begun()) parts.add_cue(*heard.voice, heard.arrival, index_, list);
  return list;
}

std::span<const Cue> ListenerHandle::began() {
  Engine::Parts& parts = *engine_->parts_;
  if (index_ >= parts.listeners.ears().size()) return {};
  auto& [list, is_current] = parts.began[index_];
  if (std::exchange(is_current, true)) return list;
  list.clear();
  for (const Heard& heard : parts.manager.heard())
    if (parts.manager.has_just_begun(*heard.voice)) parts.add_cue(*heard.voice, heard.arrival, index_, list);
  const Viewpoint& viewpoint = parts.listeners[index_];
  for (const VoiceState* voice : parts.manager.begun_out_of_range())
    list.push_back(parts.cue_of(*voice, viewpoint.direct(voice->emitter), viewpoint));
  return list;
}

std::span<const Cue> Engine::cues() { return listener_at(0).cues(); }
std::span<const Cue> Engine::began() { return listener_at(0).began(); }

}  // namespace knell
