#pragma once

#include <cmath>
#include <cstdint>
#include <memory>

#include "sound/sound_data.hpp"
#include "sound/source.hpp"
#include "sound/timeline.hpp"

namespace knell {

/// A voice's place in a source, on the game thread. `TrackPool` moves it on and gives it tracks.
struct Playhead {
  static constexpr std::uint16_t no_track = 0xffff;

  std::shared_ptr<Source> source{};  ///< Null until the voice's first update.
  std::uint16_t track = no_track;
  bool is_cued = false;                    ///< It lost its track to a pause.
  Source::Kind kind = Source::Kind::clip;  ///< The source's, which is seldom in the cache.
  Ambisonics ambisonics = Ambisonics::none;
  mutable float loop_level = -1;  ///< `level_to_come()`, once a clip has reached its loop.
  double position = 0;            ///< Frames of the source, with loops unrolled.
  std::uint64_t position_at = 0;  ///< The engine's frame that `position` is for.
  double step = 1;                ///< Source frames for each output frame.
  double rate_ratio = 1;          ///< The step at pitch 1.
  Timeline timeline{};
  std::int64_t fade_in = 0, fade_out = 0;  ///< Frames of the source from the timeline's start, and up to its end.

  /// To play all of a sound that has loaded, once.
  static Playhead at_start_of(const std::shared_ptr<const SoundDefinition>& sound, int output_rate) {
    Playhead playhead{.source = sound->content->peek()->for_voice(sound)};
    playhead.kind = playhead.source->kind();
    const AudioFormat& format = playhead.source->format();
    const bool by_setting = sound->settings.ambix && format.ambisonics == Ambisonics::none;
    const Ambisonics kind = by_setting ? Ambisonics::ambix : format.ambisonics;
    if (format.channels >= (kind == Ambisonics::fuma ? 3 : 4)) playhead.ambisonics = kind;
    playhead.position = static_cast<double>(playhead.source->skip_to(0));
    playhead.rate_ratio = static_cast<double>(format.rate) / output_rate;
    playhead.timeline = {0, playhead.source->frames()};
    return playhead;
  }

  bool has_track() const { return track != no_track; }
  /// What is made as it plays has no frames to go back to.
  bool can_loop() const { return kind == Source::Kind::clip || kind == Source::Kind::stream; }
  std::int64_t frame() const { return static_cast<std::int64_t>(position); }
  /// How far into the sound it is.
  double seconds() const {
    return (static_cast<double>(timeline.in_sound(frame())) + position - std::floor(position)) / source->format().rate;
  }
  /// RMS amplitude of the samples just now, and the highest that they have yet to reach.
  float level_now() const { return source->level_at(timeline.in_sound(frame())); }
  float level_to_come() const {
    const std::int64_t from = timeline.earliest_ahead(frame());
    if (from == frame() || !timeline.loops() || kind != Source::Kind::clip) return source->level_from(from);
    if (loop_level < 0) loop_level = source->level_from(from);
    return loop_level;
  }
};

}  // namespace knell
