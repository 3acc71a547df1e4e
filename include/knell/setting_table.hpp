#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "knell/sound.hpp"
#include "knell/voice.hpp"

/// The one table of a sound's settings. Clamping, sound files, scenes' emitters, the schemas, Studio's rows and the C
/// API all come from it, so a new setting is a field of `SoundSettings`, a row here, and the code that obeys it.
namespace knell {

inline constexpr std::array<std::string_view, 3> falloff_names{"inverse", "linear", "none"};
inline constexpr float max_reverb_send = 16;

/// How a slider's travel maps to values, so that equal moves sound about equally large.
enum class SliderScale : std::uint8_t {
  linear,
  squared,  ///< Finer near zero, on both sides of it.
  octaves,  ///< Logarithmic away from zero, on both sides of it.
  choice,   ///< Whole numbers.
};

/// Where an editor shows a setting.
enum class SettingGroup : std::uint8_t { level, loop, shape, variety, time, space, mix };
inline constexpr std::array<std::string_view, 7> setting_group_names{
    "Level", "Looping", "Shaping", "From play to play", "Repeats and beats", "In space", "Mix and captions"};

/// Whose setting counts, in a sound that is made of others.
enum class SettingScope : std::uint8_t {
  voice,  ///< One for the whole. A file that gives none takes it from the first part that changes it.
  layer,  ///< The same for variations, but each layer has its own.
  part,   ///< Each variation and layer has its own, on top of the whole's.
};

struct Setting {
  static constexpr double unlimited = 1e38;
  struct Slider {
    double low = 0, high = 0;  ///< Equal for a number that is typed.
    SliderScale scale = SliderScale::linear;
  };

  std::string_view name;  ///< Its key in files.
  std::string_view help;
  double low = 0, high = unlimited;  ///< Of a number. A file outside them is refused, and code is clamped.
  std::string_view label{};
  std::string_view unit{};
  SettingGroup group = SettingGroup::level;
  SettingScope scope = SettingScope::voice;
  Slider slider{};
  std::string_view when_unset{};           ///< What its default means, where that is no number.
  Curves SoundCurves::* curves = nullptr;  ///< Set if it can follow parameters.
  CurveKind curve_kind = CurveKind::factor;
};

/// Calls `visit(setting, member of SoundSettings, option...)` for each row, in the order that files are written.
/// `option` is the member of `PlayOptions` that overrides the setting, if there is one.
template <class Visit>
void for_each_setting(Visit visit) {
  using S = SoundSettings;
  using C = SoundCurves;
  using P = PlayOptions;
  using enum CurveKind;
  using enum SettingGroup;
  using enum SettingScope;
  using enum SliderScale;
  constexpr double any = Setting::unlimited, day = 86400;
  // clang-format off
  visit(Setting{"loop", "It plays round and round between its loop points.",
                0, 1, "Loop", "", loop, part}, &S::loop, &P::loop);
  visit(Setting{"loop_start", "Default: the file's own loop point, or the start.",
                0, any, "Loop start", "s", loop, part, {}, "its own"}, &S::loop_start);
  visit(Setting{"loop_end", "Default: the file's own loop point, or the end.",
                0, any, "Loop end", "s", loop, part, {}, "its own"}, &S::loop_end);
  visit(Setting{"loop_crossfade", "The loop's end fades into its start over this long.",
                0, 60, "Crossfade", "s", loop, part, {}, "none"}, &S::loop_crossfade);
  visit(Setting{"volume_db", "How loud it plays.",
                -200, 120, "Level", "dB", level, part, {-60, 12}, "", &C::volume_db, decibels}, &S::volume_db);
  visit(Setting{"pitch", "2 is an octave up, and twice as fast.",
                0.01, 16, "Pitch", "×", level, part, {0.1, 4, squared}, "", &C::pitch}, &S::pitch);
  visit(Setting{"pitch_randomness", "Each play moves the pitch by up to this share.",
                0, 1, "Pitch ±", "", variety, part, {0, 1, squared}}, &S::pitch_randomness);
  visit(Setting{"volume_randomness", "Each play moves the gain by up to this share.",
                0, 1, "Level ±", "", variety, part, {0, 1, squared}}, &S::volume_randomness);
  visit(Setting{"min_distance", "It is at full level within this.",
                0.001, any, "Near range", "m", space}, &S::min_distance, &P::min_distance);
  visit(Setting{"max_distance", "It is silent beyond this.",
                0.001, any, "Far range", "m", space}, &S::max_distance, &P::max_distance);
  visit(Setting{"falloff", "Its attenuation: how the level falls with distance.",
                0, 2, "Falloff", "", space}, &S::falloff, &P::falloff);
  visit(Setting{"radius", "It widens to both ears as the listener nears this.",
                0, any, "Radius", "m", space}, &S::radius, &P::radius);
  visit(Setting{"doppler", "Motion shifts its pitch.",
                0, 1, "Doppler", "", space}, &S::doppler, &P::doppler);
  visit(Setting{"ambix", "Its four channels are first-order ambisonics, in AmbiX's order.",
                0, 1, "AmbiX", "", space, part}, &S::ambix);
  visit(Setting{"reverb_send", "How much of it reaches the room's reverb.",
                0, max_reverb_send, "Reverb", "", space, layer, {0, 2}, "", &C::reverb_send}, &S::reverb_send, &P::reverb_send);
  visit(Setting{"category", "Its bus: music, ambience, effects, impacts, footsteps, voice, ui, or the game's own.",
                0, 0, "Category", "", mix}, &S::category, &P::category);
  visit(Setting{"priority", "Higher wins a voice. Default: 1 for music, voice and ui, otherwise 0.",
                INT32_MIN, INT32_MAX, "Priority", "", mix, voice, {}, "by category"}, &S::priority, &P::priority);
  visit(Setting{"caption", "What captions say when it plays.",
                0, 0, "Caption", "", mix, part}, &S::caption);
  visit(Setting{"max_copies", "One more than this in earshot at once stops the oldest. 0 is no limit.",
                0, 1e6, "Most at once", "", variety, voice, {}, "no limit"}, &S::max_copies);
  visit(Setting{"min_gap", "A play in earshot sooner than this after the last is ignored.",
                0, any, "Least gap", "s", variety, voice, {}, "none"}, &S::min_gap);
  visit(Setting{"blend", "A share of power, so that layers whose shares add to 1 cross with no dip.",
                0, 1, "Blend", "", shape, part, {0, 1}, "", &C::blend}, &S::blend);
  visit(Setting{"delay", "It starts this long after it is played.",
                0, day, "Start delay", "s", shape, part}, &S::delay);
  visit(Setting{"trim", "The start and end of the part that plays.",
                0, any, "Trim", "s", shape, part, {}, "all of it"}, &S::trim);
  visit(Setting{"fade_in", "From its start.",
                0, 3600, "Fade in", "s", shape, part}, &S::fade_in);
  visit(Setting{"fade_out", "Up to its end.",
                0, 3600, "Fade out", "s", shape, part}, &S::fade_out);
  visit(Setting{"low_pass", "The cutoff of a two-pole filter that dulls it.",
                10, 1e5, "Low-pass", "Hz", shape, part, {}, "off", &C::low_pass, low_pass}, &S::low_pass);
  visit(Setting{"high_pass", "The cutoff of a two-pole filter that thins it.",
                0, 1e5, "High-pass", "Hz", shape, part, {}, "off", &C::high_pass, high_pass}, &S::high_pass);
  visit(Setting{"on_release", "It plays when the voice is released, in place of when it starts.",
                0, 1, "On release", "", time, part}, &S::on_release);
  visit(Setting{"repeat", "It plays again this often, or at random within [least, most], until released or stopped.",
                shortest_repeat, day, "Repeat", "s", time, part, {}, "never", &C::repeat}, &S::repeat, &P::repeat);
  visit(Setting{"scatter", "Each play or repeat is somewhere within this of its place.",
                0, 1e6, "Scatter", "m", time, part}, &S::scatter);
  visit(Setting{"bpm", "Beats a minute, from its start.",
                1, 1000, "Tempo", "bpm", time, part, {}, "none"}, &S::bpm);
  visit(Setting{"beats_per_bar", "Beats in a bar.",
                1, 256, "Beats a bar", "", time, part}, &S::beats_per_bar);
  visit(Setting{"markers", "Moments that the game is told of. One with a caption is a timed subtitle.",
                0, any, "Markers", "s", time, part}, &S::markers);
  visit(Setting{"travels", "It arrives as late as its way is long, at 343 m/s.",
                0, 1, "Travels", "", space}, &S::travels, &P::travels);
  visit(Setting{"occlusion", "The share of what walls and corners take that applies to it. Less keeps dialogue audible.",
                0, 1, "Occlusion", "", space, voice, {0, 1}}, &S::occlusion, &P::occlusion);
  // clang-format on
}

}  // namespace knell
