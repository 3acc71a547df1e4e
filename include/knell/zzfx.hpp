#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "knell/result.hpp"
#include "knell/samples.hpp"
#include "knell/setting_table.hpp"
#include "knell/sound.hpp"

/// ZzFX, Frank Force's sound generator, as of its version 1.4.0. Any thread may call anything here.
namespace knell {

inline constexpr int zzfx_rate = 44100;  ///< Hertz.
inline constexpr double zzfx_longest_seconds = 10;
inline constexpr std::size_t zzfx_parameter_count = 21;
inline constexpr std::size_t zzfx_longest_line = 8192;  ///< Bytes, comments included.

/// The values of a line, in its order. Nothing clamps them; `zzfx_parameters()` describes each.
struct ZzfxParams {
  double volume = 1;
  double randomness = 0.05;
  double frequency = 220;
  double attack = 0;
  double sustain = 0;
  double release = 0.1;
  double shape = 0;  ///< An index into `zzfx_shape_names`; `zzfx_shape` says what any other number sounds as.
  double shape_curve = 1;
  double slide = 0;
  double delta_slide = 0;
  double pitch_jump = 0;
  double pitch_jump_time = 0;
  double repeat_time = 0;
  double noise = 0;
  double modulation = 0;
  double bit_crush = 0;
  double delay = 0;
  double sustain_volume = 1;
  double decay = 0;
  double tremolo = 0;
  double filter = 0;

  friend bool operator==(const ZzfxParams&, const ZzfxParams&) = default;
};

enum class ZzfxShape : std::uint8_t { sine, triangle, saw, tan, noise, square };
inline constexpr std::array<std::string_view, 6> zzfx_shape_names{"sine", "triangle", "saw", "tan", "noise", "square"};
ZzfxShape zzfx_shape(double shape);

// The parameter table

enum class ZzfxGroup : std::uint8_t { sound, envelope, pitch, effects };
inline constexpr std::array<std::string_view, 4> zzfx_group_names{"Sound", "Envelope", "Pitch", "Effects"};

struct ZzfxParameter {
  double ZzfxParams::* member;
  std::string_view name;   ///< The key in a sound file.
  std::string_view label;  ///< For a person.
  std::string_view unit;   ///< "Hz", "s" or empty.
  double slider_min;       ///< The range bounds sliders only.
  double slider_max;
  SliderScale scale;
  ZzfxGroup group;
  int row;  ///< Its place within the group, from 0.
  std::string_view help;

  constexpr double default_value() const { return ZzfxParams{}.*member; }
  /// From 0 to 1. A value beyond the range sits at the end.
  double slider_position(double value) const;
  /// Rounded to three significant digits, which keeps lines short.
  double slider_value(double position) const;
};

/// In a line's order.
std::span<const ZzfxParameter, zzfx_parameter_count> zzfx_parameters();

// Lines

struct ZzfxLine {
  ZzfxParams params{};
  std::string name{};  ///< The line's comment, if it has one.
};

/// Reads a line however it was pasted: from the designer, JavaScript, Lua, Python, JSON, or as a bare list.
Result<ZzfxLine> read_zzfx_line(std::string_view text);
/// The shortest line that reads back as exactly `params`, such as `zzfx(...[,,925,.04])`. A name follows as a comment.
std::string write_zzfx_line(const ZzfxParams& params, std::string_view name = {});
/// Tells a line, even a faulty one, from a file's name.
bool looks_like_zzfx_line(std::string_view text);

// Synthesis

/// Gives each non-finite parameter its default. Returns one warning that names them all, if there were any.
std::optional<std::string> repair_zzfx(ZzfxParams& params);
/// The sound's length, without making it. It may be over the limit.
double zzfx_seconds(const ZzfxParams& params);
/// Mono at `zzfx_rate`, with ZzFX's master volume of 0.3 and no randomness. Every sample is finite.
/// Fails if the sound is too long or overflows.
Result<Samples> synthesize_zzfx(const ZzfxParams& params);
/// `Sound::zzfx` with settings. A `pitch_randomness` other than 0 replaces ZzFX's own; the name defaults to the line.
/// `origin`, such as a file's name, starts any error.
Sound zzfx_sound(ZzfxParams params, SoundSettings settings, std::string origin = {});

// New sounds. The same seed gives the same parameters, and each result peaks between 0.05 and 1.

enum class ZzfxPreset : std::uint8_t { pickup, laser, explosion, hit, jump, blip, powerup };
inline constexpr std::array<std::string_view, 7> zzfx_preset_names{"pickup", "laser", "explosion", "hit",
                                                                   "jump",   "blip",  "powerup"};
/// In any letter case.
std::optional<ZzfxPreset> find_zzfx_preset(std::string_view name);
ZzfxParams zzfx_preset(ZzfxPreset preset, std::uint64_t seed);

/// Parameters to leave as they are, by their index in `zzfx_parameters()`. Locks outrank the promise about the peak.
using ZzfxLocks = std::bitset<zzfx_parameter_count>;

/// Draws every parameter that is not locked; the locked ones come from `current`.
ZzfxParams randomize_zzfx(std::uint64_t seed, const ZzfxParams& current = {}, ZzfxLocks locks = {});
/// Moves each parameter that is not locked, the shape or at its default by up to 10 %.
ZzfxParams mutate_zzfx(const ZzfxParams& params, std::uint64_t seed, ZzfxLocks locks = {});

}  // namespace knell
