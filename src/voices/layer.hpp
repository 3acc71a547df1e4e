#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "mixer/fade.hpp"
#include "sound/sound_data.hpp"
#include "voices/bus_clock.hpp"
#include "voices/playhead.hpp"

namespace knell {

/// Louder than this is a mistake, and is held here so that nothing overflows.
inline constexpr float highest_gain = 1e4F;
/// Likewise for each factor of a pitch. Only their product is held within `max_pitch`.
inline constexpr float highest_pitch_factor = 1e3F;
inline constexpr float no_low_pass = std::numeric_limits<float>::infinity();

/// The numbers that curves can move while a layer plays, but for its gain.
struct Tone {
  float pitch = 1;
  float reverb_send = 1;                        ///< On top of its voice's.
  float low_pass = no_low_pass, high_pass = 0;  ///< Hertz.

  /// As a track takes it.
  float low_pass_or_zero() const { return low_pass == no_low_pass ? 0 : low_pass; }
};

/// What the sounds from a voice's own down to one of its parts add up to. Times are seconds.
struct Shaping {
  float gain = 1;
  Tone tone{};
  bool loop = false;
  std::uint8_t curve_count = 0;
  float scatter = 0;
  double delay = 0;        ///< From the voice's start.
  Interval trim{0, 1e12};  ///< In the part's own time.
  double fade_in = 0, fade_out = 0;
  double whole_fade_out = 0;  ///< Up to the end of the voice's last layer.
  double crossfade = 0;
  const SoundDefinition* loop_points = nullptr;  ///< The outermost that gives any.
  std::string_view caption{};                    ///< Likewise.
  std::array<const SoundCurves*, max_sound_nesting + 1> curve_sets{};

  std::span<const SoundCurves* const> curves() const { return {curve_sets.data(), curve_count}; }
};

/// One source that a voice plays. A plain sound is a voice of one layer.
struct Layer {
  Playhead playhead{.position_at =
                        BusClock::never};  ///< Until it starts, `position_at` is the frame that it waits for.
  bool over = false;
  float gain = 1;   ///< Its sounds' own, with their random draws.
  Tone tone{};      ///< With its curves.
  Fade level{};     ///< The gain from its curves, on the engine's clock.
  double wait = 0;  ///< Frames of its voice's time, from the voice's start to its own.
  const std::shared_ptr<const SoundDefinition>* sound = nullptr;  ///< Kept alive by its voice's.
  std::optional<double> resume_at{};  ///< Seconds from its first frame, with loops unrolled, for one that is restored.
  std::optional<double> left_loop_at{};  ///< Likewise.
  Shaping shaping{};

  /// Its curves have silenced it, so it needs no track.
  bool is_silent(std::uint64_t now) const { return over || level.highest_from(now) * gain == 0; }
};

/// A part that starts later, as a voice of its own: a repeat, a scattered part, or a release layer.
struct Trigger {
  enum class Kind : std::uint8_t { repeat, once, release };

  Kind kind = Kind::repeat;
  bool spent = false;
  const std::shared_ptr<const SoundDefinition>* sound = nullptr;
  Shaping shaping{};                   ///< With the part's own, but for its random draws.
  std::optional<Interval> interval{};  ///< Seconds. None if it follows curves.
  double first = 0;                    ///< Frames of the sound's time.
  std::optional<double> last{};        ///< Likewise, once it has fired.
  float draw = 0;                      ///< Where in its interval the next falls, from 0 to 1.
  Voice latest{};

  /// It will fire again with no release.
  bool is_to_come() const { return !spent && kind != Kind::release; }
};

/// A part's beats and markers, and where that part lies in its voice.
struct Score {
  const SoundSettings* settings = nullptr;
  bool has_grid = false, has_markers = false;
  double from = 0, delay = 0;  ///< Seconds: its own time at its first frame, and the voice's.
  float pitch = 1;
  std::size_t first_layer = 0, end_layer = 0;
  bool has_repeats = false;
  const Layer* lead = nullptr;        ///< The layer whose place keeps its time. With none, its voice's time does.
  std::optional<double> announced{};  ///< The place up to which the game has been told.
};

}  // namespace knell
