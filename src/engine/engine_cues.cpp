// Cues, which are made only when a game asks for them.

#include <algorithm>
#include <tuple>
#include <utility>

#include "engine/engine_parts.hpp"

namespace knell {

Cue Engine::Parts::cue_of(const VoiceState& voice, const Arrival& arrival) {
  const SoundSettings& own = voice.sound->settings;
  std::string_view caption = voices.caption_of(voice.played());
  if (caption.empty()) caption = voice.caption;
  const bool is_new = manager.has_just_begun(voice);
  const BusClock& clock = categories.clock(voice.bus);
  const float volume = is_new ? voice.volume.highest_from(voice.heard_time(clock.now()))
                              : voice.volume.at(voice.heard_time(static_cast<double>(clock.next())));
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
