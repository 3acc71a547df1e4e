#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "acoustics/acoustic_model.hpp"
#include "base/logger.hpp"
#include "knell/random.hpp"
#include "knell/voice.hpp"
#include "voices/category_table.hpp"
#include "voices/score.hpp"
#include "voices/sound_history.hpp"
#include "voices/track_pool.hpp"
#include "voices/update_time.hpp"
#include "voices/voice_panner.hpp"
#include "voices/voice_ranker.hpp"
#include "voices/voice_table.hpp"

namespace knell {

/// The most layers mixed at once, for a budget of voices.
constexpr std::size_t layer_budget(int voices) {
  return std::max(2 * static_cast<std::size_t>(voices), max_sound_layers);
}

/// A change to a voice or a parameter, which may wait for its moment.
struct Change {
  enum class Kind : std::uint8_t { start, stop, release, set };

  Kind kind = Kind::start;
  Voice voice{};  ///< Null for a parameter of the whole engine.
  When when{};
  float seconds = 0;  ///< That a fade in, a stop or a parameter takes.
  ParameterValue parameter{};
};

/// Runs every voice's life: loads it, keeps its place in time, and gives its layers tracks while it is worth mixing.
/// `voice_manager.cpp` has that loop, `voice_changes.cpp` what waits, `voice_triggers.cpp` repeats, and
/// `voice_limits.cpp` how closely plays may crowd.
class VoiceManager {
 public:
  /// What it shares with the engine.
  struct Shared {
    VoiceTable& voices;
    const CategoryTable& categories;
    TrackPool& tracks;
    ParameterTable& parameters;
    SoundHistory& history;
    Random& random;
    Logger& logger;
  };

  /// Of at most `most_playing` voices, `most_mixed` get tracks.
  VoiceManager(int most_playing, int most_mixed, const Shared& shared);

  /// Before `listen()`, for the few voices that have ramps, edited sounds or restored waits. `then` is the last update.
  void prepare(std::uint64_t then, const UpdateTime& time);
  /// Moves every voice on, ends those that are over, and finds how the rest reach the listener.
  void listen(const UpdateTime& time, const Listeners& listeners, AcousticModel& acoustics);
  /// Gives the winners their tracks and routings, and takes them from the losers.
  void assign(const UpdateTime& time, const Listeners& listeners, const VoicePanner& panner, bool doppler);
  /// After that: gives tracks the pitches and cutoffs that start on a frame of their own.
  void time_tones(const UpdateTime& time);

  /// Makes it now, or at its moment.
  void change(const Change& change, const UpdateTime& time);
  /// Those that still wait, as they would be asked for now.
  std::vector<Change> changes_of(const VoiceState& voice, const UpdateTime& time) const;
  /// Gives a voice its changes back. They can wait for voices that are restored before the next update, and name those
  /// by the handles that they were saved under.
  void restore(Voice saved_as, Voice voice, std::span<const Change> changes, const UpdateTime& time);
  /// Counts a play that is in earshot at the frame `start` against its sound's limits. False if it comes too soon.
  /// `gain` is what its volume, distance and category leave of it.
  bool admit(const SoundHistory::Definition& sound, std::uint64_t start, const UpdateTime& time, const VoiceState* self,
             float gain);
  /// A voice for one of the owner's triggers, yet to be arranged. Null if every emitter is taken.
  VoiceState* add_owned(VoiceState& owner, std::size_t trigger);

  std::span<const Heard> heard() { return ranker_.all(); }
  bool has_just_begun(const VoiceState& voice) const { return voice.begun_in_update == update_; }
  /// Those that have just begun and are not among `heard()`.
  std::span<const VoiceState* const> begun_out_of_range() const { return begun_out_of_range_; }
  std::span<const MarkerEvent> markers() const { return markers_; }
  /// RMS amplitude of its layers just now, before the voice's own volume.
  float level_now(const VoiceState& voice, const UpdateTime& time) const;
  /// When the last of its layers and repeats will have been heard, if nothing changes. It must have loaded.
  std::uint64_t end_frame(const VoiceState& voice) const;
  Ruler ruler(const Score& score, const VoiceState& voice, const UpdateTime& time) const;
  bool is_paused(const VoiceState& voice) const { return voice.paused || categories_.influence(voice.bus).paused; }
  const VoiceStats& stats() const { return stats_; }

 private:
  static constexpr std::size_t usual_waits = 1024;  // There is room for these from the start.

  struct Wait {
    Change change;
    std::uint64_t frame = BusClock::never;  // As last worked out.
    std::optional<double> place{};          // In the voice that it waits for, or else in its own voice's time.
    std::uint32_t seeks = 0;                // That voice's, when the place was chosen.
    std::size_t order = 0;                  // Among those that wait.
    bool is_in_table = false;               // A parameter's, at `frame`. It can be taken back until then.
    bool is_restored = false;               // `change.when.of` is still a handle from a saved game.
  };

  /// Brings it to this update, unless that is done. False if it has ended, or is still being made.
  bool bring_up(VoiceState& voice, const UpdateTime& time);
  bool load(VoiceState& voice, const UpdateTime& time);
  /// Keeps the starts that are still to come at their moments of the voice's time.
  void schedule(VoiceState& voice, const UpdateTime& time);
  void seek(VoiceState& voice, const UpdateTime& time);
  /// False if the voice has ended.
  bool advance(VoiceState& voice, const UpdateTime& time);
  void advance_in_step(VoiceState& voice, const UpdateTime& time);
  void set_steps(VoiceState& voice);
  void supply_parameters(VoiceState& voice, const UpdateTime& time);
  void shape(VoiceState& voice, const UpdateTime& time);
  void announce(VoiceState& voice, const UpdateTime& time);
  void offer(VoiceState& voice, const UpdateTime& time);
  void keep_within_layer_budget(const UpdateTime& time);
  void take_arrival(Heard& heard, const UpdateTime& time);
  /// Only tracing tells whether a new voice is indoors, and which listener hears it best.
  void correct_curves(const Heard& heard, const UpdateTime& time);
  void delay_by_its_way(Heard& heard, const UpdateTime& time);
  void order_markers(const UpdateTime& time);
  /// Ends it now, or as soon as the voices that it owns have ended.
  void cut(VoiceState& voice, Ending why);
  void lose(const Heard& heard);
  /// Finds a winner's bearing and Doppler shift.
  void locate(Heard& heard, bool doppler);
  void win(const Heard& heard, const UpdateTime& time, const VoicePanner& panner);
  void close_tracks(VoiceState& voice);

  void resolve_waits(const UpdateTime& time);
  bool is_over(const Wait& wait, const UpdateTime& time) const;
  /// Its `lag` in this update, even if it has yet to be brought up.
  double lag_of(const VoiceState& voice) const;
  void find_frame(Wait& wait, const UpdateTime& time);
  /// False if it has to wait on.
  bool make(const Change& change, std::uint64_t frame, const UpdateTime& time);
  /// Null if its voice has ended.
  ParameterTable* table_of(const Change& change);
  /// Undoes what was made ready for a start that has moved.
  void take_back_start(VoiceState& voice, float fade_in);
  void stop(VoiceState& voice, std::uint64_t frame, float fade, const UpdateTime& time);

  void follow_owner(VoiceState& voice);
  void fire_triggers(VoiceState& voice, const UpdateTime& time);
  void fire(VoiceState& owner, std::size_t trigger, double start, const UpdateTime& time);
  void leave_loops(VoiceState& voice, const UpdateTime& time);

  VoiceTable& voices_;
  const CategoryTable& categories_;
  TrackPool& tracks_;
  ParameterTable& parameters_;
  SoundHistory& history_;
  Random& random_;
  Logger& logger_;
  const Listeners* listeners_ = nullptr;  // These two are those of the present update.
  AcousticModel* acoustics_ = nullptr;
  VoiceRanker ranker_;
  std::size_t layer_budget_;
  std::vector<Heard*> winners_;
  std::vector<const VoiceState*> begun_out_of_range_;
  std::vector<Wait> waits_;
  std::vector<Voice> ramping_;                     // Those whose own parameters are moving.
  std::vector<std::pair<Voice, Voice>> restored_;  // Since the last update: saved and new handles.
  std::size_t next_to_check_ = 0;                  // For an edit of its sound.
  bool has_timed_tones_ = false;
  Sound silence_ = Sound::from_samples({});  // Stands in for a layer that fails.
  std::vector<MarkerEvent> markers_;
  VoiceStats stats_;
  std::uint64_t update_ = 1;
  float longest_frame_ = 0;    // Seconds, lately.
  std::uint64_t horizon_ = 0;  // Repeats and waits before this frame are settled, so a stalled frame leaves them exact.
  std::uint64_t near_horizon_ = 0;  // Likewise, for a frame no longer than those seen lately.
};

/// Loads a sound, and logs its error and its warnings unless that has been done before.
Status load_and_report(const SoundDefinition& sound, Logger& logger);

}  // namespace knell
