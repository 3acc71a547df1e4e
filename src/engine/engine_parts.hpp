#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "acoustics/acoustic_model.hpp"
#include "base/logger.hpp"
#include "engine/name_checker.hpp"
#include "engine/output_switch.hpp"
#include "engine/retired.hpp"
#include "knell/engine.hpp"
#include "knell/material.hpp"
#include "knell/mix.hpp"
#include "knell/physics.hpp"
#include "knell/random.hpp"
#include "mixer/mixer.hpp"
#include "voices/parameter_table.hpp"
#include "voices/room_planner.hpp"
#include "voices/sound_history.hpp"
#include "voices/voice_manager.hpp"

namespace knell {

struct Engine::Parts {
  explicit Parts(EngineSettings given);

  Logger logger;
  EngineSettings settings;
  Random random;
  MaterialTable materials;
  Mixer mixer;
  Retired retired;
  StreamPump streams;
  TrackPool tracks;
  VoiceTable voices;
  ParameterTable parameters;
  CategoryTable categories{settings.rate, parameters};
  NameChecker names;
  SoundHistory history;
  Listeners listeners;
  AcousticModel acoustics;
  VoiceManager manager;
  RoomPlanner rooms;
  OutputSwitch output;
  std::optional<Physics> physics;  // Made last, since it is given the whole engine.

  std::vector<std::shared_ptr<OutputTap>> taps;
  bool narrow_range = false;
  std::vector<Category> mixed_categories;  // Those that the last mix listed.
  bool mix_in_update = false;
  double frames_owed = 0;  // The fraction of a frame that mixing in updates has yet to make.
  std::vector<float> unheard_mix;
  std::uint64_t refused = 0;  // Plays that found no emitter free.
  Ending last_refusal = Ending::unknown;
  UpdateTime last_update;
  struct CueList {
    std::vector<Cue> cues;
    bool is_current = false;
  };
  std::array<CueList, max_listeners> cues, began;
  Vec3 told_shift{}, origin_shift{};  // Since the last update, and in it.

  std::atomic<int> host_channels;
  std::atomic<bool> serviced{false}, idle{true};
  std::atomic<void (*)(Engine&)> wake{nullptr};
  std::atomic<std::uint64_t> waiting_since{VoiceState::never};  // The first play since the last update.

  UpdateTime time(float seconds = 0) const;
  /// All of an update but the mixing.
  void commit(Engine& engine, double seconds, bool may_wait);
  void pump_unless_serviced();
  void warn_if_never_updated();
  /// A category's bus, which is added if it is new.
  std::uint8_t find_or_add_bus(Category category);
  /// The same, for a name that the mix should have defined.
  std::uint8_t bus_of(Category category) {
    names.check(category, logger);
    return find_or_add_bus(category);
  }
  /// All of them or, on an error, none.
  Status set_buses(std::span<const Mix::Entry> entries);
  CategoryState& state_of(Category category) { return categories[bus_of(category)]; }
  /// The channels that a render with this argument makes, or 0 if that is impossible.
  int take_host_channels(int channels);
  /// The space that the game gives an emitter's points in.
  Space space_of(bool rides_with_listener) const { return rides_with_listener ? Space{} : settings.space; }

  /// A new voice of the sound, yet to be arranged. Null if every emitter is taken.
  VoiceState* add_voice(const Sound& sound, std::string_view caption);
  Emitter emitter_of(const SoundSettings& own, const PlayOptions& options);
  std::shared_ptr<Extent> extent_of(const PlayOptions& options);
  /// False, with a warning, if there can be no such listener.
  bool add_listener(std::size_t index);
  void follow_origin(float seconds);
  Cue cue_of(const VoiceState& voice, const Arrival& arrival, const Viewpoint& viewpoint);
  /// Adds the voice's cue for one listener, if it is theirs to hear. `arrival` is for the one that it is mixed for.
  void add_cue(const VoiceState& voice, const Arrival& arrival, std::size_t listener, std::vector<Cue>& list);

  /// One of a play's numbers, held within its range.
  float usable(float value, float lowest, float highest, float otherwise);
  /// The first moment of its own time at which a voice can still be changed.
  std::uint64_t voice_time(const VoiceState& voice) const {
    return BusClock::whole(voice.time_at(categories.clock(voice.bus), mixer.mixed()));
  }
  /// Starts a fade at `now`, which is on the fade's own clock.
  void fade_to(const char* call, Fade& fade, float value, std::pair<float, float> range, float seconds,
               std::uint64_t now) {
    if (accept(call, value, seconds))
      fade.go_to(std::clamp(value, range.first, range.second), now, time().frames(seconds));
  }

  /// True if all are finite. If not, it warns, once, naming `call`.
  template <class... Values>
  bool accept(const char* call, const Values&... values) {
    if ((finite(values) && ...)) return true;
    warn_not_finite(call);
    return false;
  }

 private:
  static bool finite(double value) { return std::isfinite(value); }
  static bool finite(Vec3 value) { return is_finite(value); }
  static bool finite(const Cone& cone) {
    return finite(cone.direction) && finite(cone.inner_degrees) && finite(cone.outer_degrees) &&
           finite(cone.outer_gain);
  }
  template <class T>
  static bool finite(const std::optional<T>& value) {
    return !value || finite(*value);
  }
  void warn_not_finite(const char* call);
};

}  // namespace knell
