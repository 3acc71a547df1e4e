// Cues, which are made only when a game asks for them.

#include <utility>

#include "engine/engine_parts.hpp"

namespace knell {

Cue Engine::Parts::cue_of(const VoiceState& voice, const Arrival& arrival) {
  const SoundSettings& own = voice.sound->settings;
  std::string_view caption = voices.caption_of(voice);
  if (caption.empty()) caption = own.caption.empty() ? voice.chosen->settings.caption : own.caption;
  const bool is_new = manager.has_just_begun(voice);
  const float volume = is_new ? voice.volume.highest_from(last_update.now) : voice.volume.at(last_update.next);
  Cue cue{.voice = voice.handle,
          .kind = voice.kind,
          .category = categories[voice.bus].name,
          .priority = voice.priority,
          .material = voice.material,
          .caption = caption,
          .name = own.name,
          .loudness = manager.level_now(voice) * voice.own_gain * volume * arrival.gain,
          .began = is_new};
  cue.muffled = arrival.muffled;
  if (const Playhead& playhead = voice.playhead; playhead.timeline.end() != endless) {
    const double frames_a_second = playhead.step * settings.rate;
    cue.played = static_cast<float>(playhead.position / frames_a_second);
    cue.remaining =
        static_cast<float>((static_cast<double>(playhead.timeline.end()) - playhead.position) / frames_a_second);
  }
  if (!voice.spatial) return cue;

  const Bearing bearing = listeners.bearing(voice.emitter, arrival);
  cue.loudness *= bearing.distance_gain * bearing.cone_gain;
  cue.spatial = true;
  cue.position = settings.space.to_game(arrival.position);
  cue.direction = bearing.direction;
  cue.distance = arrival.distance;
  return cue;
}

std::span<const Cue> Engine::cues() {
  Parts& parts = *parts_;
  if (std::exchange(parts.cues_are_current, true)) return parts.cues;
  parts.cues.clear();
  for (const Heard& heard : parts.manager.heard())
    if (heard.traced && heard.voice->begun()) parts.cues.push_back(parts.cue_of(*heard.voice, heard.arrival));
  return parts.cues;
}

std::span<const Cue> Engine::began() {
  Parts& parts = *parts_;
  if (std::exchange(parts.began_is_current, true)) return parts.began;
  parts.began.clear();
  for (const Heard& heard : parts.manager.heard())
    if (parts.manager.has_just_begun(*heard.voice)) parts.began.push_back(parts.cue_of(*heard.voice, heard.arrival));
  for (const VoiceState* voice : parts.manager.begun_out_of_range())
    parts.began.push_back(parts.cue_of(*voice, parts.listeners[0].direct(voice->emitter)));
  return parts.began;
}

}  // namespace knell
