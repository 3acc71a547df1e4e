#pragma once

#include <hwy/base.h>
#include <hwy/cache_control.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "knell/voice.hpp"
#include "voices/emitter.hpp"
#include "voices/layer.hpp"
#include "voices/parameter_table.hpp"

namespace knell {

/// Why a voice ended, or why a play gave none.
enum class Ending : std::uint8_t {
  unknown,
  finished,
  stopped,
  failed,
  too_soon,
  too_many,
  crowded_out,
  no_sound,
  no_place,
  no_emitter
};

/// All that the game thread knows of one voice. What every update reads lies in two runs of cache lines,
/// from `handle` and from `owner`, since thousands of voices do not fit in the cache.
///
/// Its times and fades are frames of the voice's own time: that of its bus, less the `lag` that its own pauses add up
/// to. They are heard `travel` later.
struct VoiceState {
  static constexpr std::uint64_t never = UINT64_MAX;
  static constexpr std::size_t cache_line = 64;

  VoiceState(Voice own, std::pmr::memory_resource* memory)
      : handle(own), several(memory), triggers(memory), scores(memory), draws(memory), parameters(memory) {}

  Voice handle;
  std::uint8_t bus = 0;
  bool spatial = false;
  bool paused = false;
  bool was_paused = false;  ///< In the last update.
  bool ended = false;
  bool loaded = false;
  bool plain = true;    ///< It has no owner, triggers, score or curves.
  bool judged = false;  ///< The budget has had its first say on it.
  bool held = true;     ///< Its time stands still: it is new or paused, or no track was free.
  bool mixed = false;
  bool in_earshot = false;
  bool admitted = false;  ///< Its sound's `min_gap` and `max_copies` have had their say.
  bool known_to_acoustics = false;
  bool awaiting = false;  ///< Its start waits for another voice, and may yet move.
  bool has_curves = false, follows_speed = false, follows_indoors = false;
  float fade_in = 0;  ///< Seconds, until the fade is under way.
  Emitter emitter{};
  float heard_gain = 1, heard_distance = 0;  ///< Of its last arrival.

  /// Set if a trigger started it. It follows its owner, which lasts until the last that it owns has ended.
  alignas(cache_line) VoiceState* owner = nullptr;
  int priority = 0;
  float doppler = 1;
  std::uint64_t start_frame = 0;  ///< On the engine's clock. While it waits, it follows `start_time`.
  std::uint64_t stop_time = never;
  std::uint64_t begun_in_update = 0;  ///< 0 until its start has come.
  std::uint64_t advanced_in_update = 0;
  double lag = 0, travel = 0;
  std::span<Layer> layers{};  ///< `only`, or `several`.
  Fade volume{.equal_power = true}, pitch{};
  std::optional<Fade> ending{};     ///< The fade of a stop that is still to come, which will replace `volume`.
  std::optional<double> seek_to{};  ///< Seconds.
  std::optional<double> release_time{};
  Layer only{};

  Fade pan = Fade::steady(0);
  std::optional<double> start_time{};  ///< From its first update.
  double skipped = 0;                  ///< Frames by which seeking has put its sound's time ahead.
  std::uint32_t seeks = 0;
  bool is_ramping = false;   ///< Some of its own parameters are moving.
  bool is_restored = false;  ///< It goes on from where it was being heard.
  Ending stopped_by = Ending::stopped;
  std::shared_ptr<const SoundDefinition> sound{};     ///< As played, or as edited since.
  Sound played_as{};                                  ///< Shows an edit. Empty for one that a trigger started.
  std::shared_ptr<const SoundDefinition> unedited{};  ///< After an edit, keeps its layers' samples alive.
  const std::shared_ptr<const SoundDefinition>* counts_as = nullptr;  ///< Whose limits apply, if not that one's.
  std::string_view caption{};                                         ///< Its sound's.
  CueKind kind = CueKind::sound;
  std::optional<Material> material{};
  std::optional<bool> loop{};  ///< As its play gave them.
  std::optional<Interval> repeat{};
  double repeat_offset = 0;  ///< Seconds into the sound at which each of those repeats starts.

  std::size_t trigger = 0;  ///< Of its owner's.
  Vec3 scattered_by{};
  int owned = 0;

  std::pmr::vector<Layer> several;
  std::pmr::vector<Trigger> triggers;
  std::pmr::vector<Score> scores;
  std::pmr::vector<float> draws;  ///< Each variation picked and each random number, so that it can be restored.
  ParameterTable parameters;
  float distance = 0, speed = 0;  ///< The parameters that the engine sets.
  std::optional<float> indoors{};
  std::optional<Motion> motion{};

  /// Starts to fetch those two runs. Inlined by force, or g++ takes it to have no effect and drops the call.
  HWY_INLINE void prefetch() const {
    HWY_UNROLL(8)
    for (std::size_t line = 0; line < 8; ++line)
      hwy::Prefetch(line < 2 ? reinterpret_cast<const std::byte*>(&handle) + line * cache_line
                             : reinterpret_cast<const std::byte*>(&owner) + (line - 2) * cache_line);
  }

  bool begun() const { return begun_in_update != 0; }
  /// Stopped with no fade, which takes effect at the next update.
  bool is_cut() const { return stop_time == 0; }
  const VoiceState& played() const { return owner != nullptr ? *owner : *this; }
  /// Frames of a layer's source for each of the output, at the product of its pitches.
  double step_of(const Layer& layer, float whole_pitch) const {
    return layer.playhead.rate_ratio * std::clamp(whole_pitch, min_pitch, max_pitch) * doppler;
  }

  /// Its time at a frame of the engine's, if nothing changes.
  double time_at(const BusClock& clock, std::uint64_t frame) const {
    return (was_paused ? clock.now() : clock.time_at(frame)) - lag;
  }
  /// The moment of its time that is being heard at a time of its bus.
  std::uint64_t heard_time(double bus_time) const { return BusClock::whole(std::max(0.0, bus_time - lag - travel)); }
  /// The value of one of its fades that is being heard then.
  float heard_value(const Fade& fade, std::uint64_t bus_time) const {
    return fade.end == 0 ? fade.to : fade.at(heard_time(static_cast<double>(bus_time)));
  }
  /// The highest that its volume will yet be heard at.
  float volume_to_come(const BusClock& clock) const {
    return volume.to >= volume.from ? volume.to : volume.highest_from(heard_time(clock.now()));
  }
  Fade volume_in_engine_frames(const BusClock& clock) const {
    if (volume.from == volume.to) return Fade::steady(volume.to);
    const std::uint64_t late = BusClock::whole(lag + travel);
    return clock.in_engine_frames({volume.from, volume.to, volume.start + late, volume.end + late, volume.equal_power});
  }
  /// The engine's frame at which a moment of its time is heard, if nothing changes.
  std::uint64_t frame_at(const BusClock& clock, double time) const {
    const double bus_time = time + lag + travel;
    return paused && bus_time > clock.now() ? BusClock::never : clock.frame_at(bus_time);
  }
  /// Frames of its sound that have been heard, or minus those until it starts. Only after its first update.
  double sound_time(const BusClock& clock) const { return clock.now() - lag - travel - *start_time + skipped; }
};

}  // namespace knell
