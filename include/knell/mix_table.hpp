#pragma once

#include <array>
#include <string_view>
#include <type_traits>

#include "knell/bus.hpp"
#include "knell/setting_table.hpp"

/// The one table of a mix's numbers. Clamping, mix files, their schema and Studio's mixer all come from it.
namespace knell {

inline constexpr std::array<std::string_view, 3> eq_shape_names{"bell", "low_shelf", "high_shelf"};

template <class Owner>
struct MixSetting {
  MixNumber Owner::* number;
  CurveKind kind;
  Setting setting;
};

/// The rows of `BusSettings`, `EqBand`, `BusCompressor`, `BusDelay` or `BusDucking`, in the order that files are
/// written.
template <class Owner>
inline constexpr auto mix_settings = [] {
  using enum CurveKind;
  using enum SliderScale;
  using O = Owner;
  const auto row = [](MixNumber O::* number, CurveKind kind, std::string_view name, std::string_view label,
                      std::string_view unit, double low, double high, Setting::Slider slider, std::string_view help) {
    return MixSetting<O>{
        number,
        kind,
        {.name = name, .help = help, .low = low, .high = high, .label = label, .unit = unit, .slider = slider}};
  };
  // NOLINTBEGIN(bugprone-branch-clone): it takes any two lists of one length in a template for the same.
  // clang-format off
  if constexpr (std::is_same_v<O, BusSettings>) return std::array{
    row(&O::volume_db, decibels, "volume_db", "Level", "dB", -200, 40, {-60, 12},
        "How loud it plays."),
    row(&O::pitch, factor, "pitch", "Pitch", "×", 0.01, 16, {0.1, 4, squared},
        "The speed of its sounds and of its time. 0.5 is slow motion."),
    row(&O::high_pass, high_pass, "high_pass", "High-pass", "Hz", 0, 1e5, {10, 20000, octaves},
        "The cutoff of a two-pole filter that thins it. Up to 10 is off."),
    row(&O::low_pass, low_pass, "low_pass", "Low-pass", "Hz", 10, 1e5, {20, open_low_pass_hz, octaves},
        "The cutoff of a two-pole filter that dulls it. From 20000 up is off."),
    row(&O::drive, factor, "drive", "Drive", "", 0, 100, {0, 40, squared},
        "The gain into a soft clip, after which a peak of -12 dB is as loud as before. 0 is off.")};
  else if constexpr (std::is_same_v<O, EqBand>) return std::array{
    row(&O::hz, low_pass, "hz", "Frequency", "Hz", 10, 1e5, {20, 20000, octaves},
        "A bell's centre, or the middle of a shelf's slope."),
    row(&O::gain_db, decibels, "gain_db", "Gain", "dB", -40, 24, {-24, 24},
        "At a bell's centre, or on a shelf."),
    row(&O::q, factor, "q", "Q", "", 0.1, 20, {0.1, 10, squared},
        "Higher is narrower. 1.4 is an octave wide.")};
  else if constexpr (std::is_same_v<O, BusCompressor>) return std::array{
    row(&O::threshold_db, decibels, "threshold_db", "Threshold", "dB", -80, 20, {-60, 0},
        "The RMS level of the loudest channel above which it acts."),
    row(&O::ratio, factor, "ratio", "Ratio", ":1", 1, 100, {1, 20, squared},
        "Above the threshold, this many decibels in give one out."),
    row(&O::attack, factor, "attack", "Attack", "s", 0, 10, {0, 0.5, squared},
        "The time constant with which it follows a rising level."),
    row(&O::release, factor, "release", "Release", "s", 0.005, 10, {0.005, 2, squared},
        "The time constant with which it follows a falling level."),
    row(&O::makeup_db, decibels, "makeup_db", "Make-up", "dB", -40, 40, {0, 24},
        "A gain after it.")};
  else if constexpr (std::is_same_v<O, BusDelay>) return std::array{
    row(&O::time, factor, "time", "Time", "s", 0.003, longest_bus_delay, {0.003, longest_bus_delay, squared},
        "From one echo to the next."),
    row(&O::feedback, factor, "feedback", "Feedback", "", 0, 0.95, {0, 0.95},
        "Each further echo's gain, against the one before."),
    row(&O::wet, factor, "wet", "Wet", "", 0, 1, {0, 1},
        "The first echo's gain.")};
  else return std::array{
    row(&O::depth_db, decibels, "depth_db", "Depth", "dB", -120, 120, {0, 40},
        "How far down it goes while the other bus is loud. Either sign means down."),
    row(&O::attack, factor, "attack", "Attack", "s", 0, 60, {0, 1, squared},
        "How long it takes to go all the way down."),
    row(&O::release, factor, "release", "Release", "s", 0, 60, {0, 4, squared},
        "How long it takes to come all the way back."),
    row(&O::threshold_db, decibels, "threshold_db", "Threshold", "dB", -120, 0, {-80, 0},
        "The other bus's RMS level at which it starts. It is at its full depth 20 dB higher.")};
  // clang-format on
  // NOLINTEND(bugprone-branch-clone)
}();

inline constexpr Setting ceiling_setting{.name = "ceiling_db",
                                         .help = "The output's highest true peak, by ITU-R BS.1770.",
                                         .low = -60,
                                         .high = 0,
                                         .label = "Ceiling",
                                         .unit = "dBTP",
                                         .slider = {-12, 0},
                                         .when_unset = "off"};

/// Calls `visit(part)` for a bus's settings, and for each band, compressor, delay and ducking in them.
template <class Settings, class Visit>
void for_each_part(Settings& settings, Visit visit) {
  visit(settings);
  for (auto& band : settings.eq) visit(band);
  if (settings.compressor) visit(*settings.compressor);
  if (settings.delay) visit(*settings.delay);
  for (auto& ducking : settings.duck) visit(ducking);
}

/// Calls `visit(setting, number)` for every number in a bus's settings.
template <class Settings, class Visit>
void for_each_number(Settings& settings, Visit visit) {
  for_each_part(settings, [&]<class Part>(Part& part) {
    for (const auto& row : mix_settings<std::remove_const_t<Part>>) visit(row.setting, part.*row.number);
  });
}

/// Fails, naming the setting, for a number that is not finite, a faulty curve, too many bands or duckings, or a bus
/// that is ducked by its own sound.
Status check(Category category, const BusSettings& settings);

}  // namespace knell
