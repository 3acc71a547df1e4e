#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "knell/voice.hpp"
#include "mixer/fade.hpp"
#include "sound/sound_data.hpp"
#include "voices/emitter.hpp"
#include "voices/playhead.hpp"

namespace knell {

/// All that the game thread knows of one voice. What every update reads comes first.
struct VoiceState {
  static constexpr std::uint64_t never = UINT64_MAX;

  Voice handle{};
  std::uint8_t bus = 0;
  bool spatial = false;
  bool paused = false;
  bool ended = false;
  bool judged = false;  ///< The budget has had its first say on it.
  bool held = false;    ///< Its time stands still: it is new or paused, or no track was free.
  bool known_to_acoustics = false;
  int priority = 0;
  std::uint64_t start_frame = 0;    ///< On the engine's clock. While it waits, it follows `start_time`.
  std::uint64_t stop_time = never;  ///< In its bus's time, as its fades are.

  Playhead playhead{};
  float own_gain = 1;   ///< The sound's own, with its random draw.
  float own_pitch = 1;  ///< Likewise.
  Fade volume{}, pitch{};
  std::uint64_t begun_in_update = 0;  ///< 0 until its start has come.
  Emitter emitter{};
  Fade pan = Fade::steady(0);

  std::optional<double> start_time{};  ///< In its bus's time, from its first update.
  bool loop = false;
  float fade_in = 0;                                ///< Seconds, until the fade is under way.
  std::optional<double> seek_to{};                  ///< Seconds.
  std::shared_ptr<const SoundDefinition> sound{};   ///< As played.
  std::shared_ptr<const SoundDefinition> chosen{};  ///< The same, or the variation that was picked.
  CueKind kind = CueKind::sound;
  std::optional<Material> material{};

  bool begun() const { return begun_in_update != 0; }
  /// Stopped with no fade, which takes effect at the next update.
  bool is_cut() const { return stop_time == 0; }
};

}  // namespace knell
