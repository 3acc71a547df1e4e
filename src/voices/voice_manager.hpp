#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "acoustics/acoustic_model.hpp"
#include "base/logger.hpp"
#include "knell/voice.hpp"
#include "voices/category_table.hpp"
#include "voices/track_pool.hpp"
#include "voices/voice_panner.hpp"
#include "voices/voice_ranker.hpp"
#include "voices/voice_table.hpp"

namespace knell {

/// One update's place on the engine's clock.
struct UpdateTime {
  std::uint64_t now = 0;   ///< The first frame that it can change.
  std::uint64_t next = 0;  ///< About where the next update will fall.
  float seconds = 0;       ///< Since the last update.
  int rate = 48000;
  bool may_wait = false;  ///< Offline, for a sound that another thread is making.

  std::uint64_t frames(double duration) const {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and quicker than a call for every voice.
    return static_cast<std::uint64_t>(std::clamp(duration, 0.0, 1e9) * rate + 0.5);
  }
};

/// Runs every voice's life: loads it, keeps its place in time, and gives it a track while it is worth mixing.
class VoiceManager {
 public:
  /// Of at most `most_playing` voices, `most_mixed` get tracks.
  VoiceManager(int most_playing, int most_mixed, VoiceTable& voices, const CategoryTable& categories, TrackPool& tracks,
               Logger& logger);

  /// Moves every voice on, ends those that are over, and finds how the rest reach the listener.
  void listen(const UpdateTime& time, const Listeners& listeners, AcousticModel& acoustics);
  /// Gives the winners their tracks and routings, and takes them from the losers.
  void assign(const UpdateTime& time, const Listeners& listeners, const VoicePanner& panner, bool doppler);

  std::span<const Heard> heard() { return ranker_.all(); }
  bool has_just_begun(const VoiceState& voice) const { return voice.begun_in_update == update_; }
  /// Those that have just begun and are not among `heard()`.
  std::span<const VoiceState* const> begun_out_of_range() const { return begun_out_of_range_; }
  /// RMS amplitude of its samples just now, before any gain.
  float level_now(const VoiceState& voice) const;
  const VoiceStats& stats() const { return stats_; }

 private:
  bool load(VoiceState& voice, const UpdateTime& time);
  /// Keeps a start that is still to come at its moment of the bus's time.
  void reschedule(VoiceState& voice, const BusClock& clock);
  /// False if the voice has ended.
  bool advance(VoiceState& voice, const UpdateTime& time);
  void offer(VoiceState& voice, const UpdateTime& time, const Listeners& listeners);
  void lose(const Heard& heard);
  void win(const Heard& heard, const UpdateTime& time, const Listeners& listeners, const VoicePanner& panner,
           bool doppler);
  float pitch_of(const VoiceState& voice) const;

  VoiceTable& voices_;
  const CategoryTable& categories_;
  TrackPool& tracks_;
  Logger& logger_;
  VoiceRanker ranker_;
  std::vector<const VoiceState*> begun_out_of_range_;
  VoiceStats stats_;
  std::uint64_t update_ = 1;
};

/// Loads a sound, and logs its error and its warnings unless that has been done before.
Status load_and_report(const SoundDefinition& sound, Logger& logger);

}  // namespace knell
