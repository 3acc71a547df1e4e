#pragma once

#include <cstddef>
#include <span>

#include "knell/zzfx.hpp"

/// The parts of ZzFX in which no sample depends on the one before. Each kernel works in whole vectors, so it reads and
/// writes up to `padding` values past the end of its spans.
namespace knell::zzfx_kernels {

inline constexpr std::size_t padding = 16;
/// Radians beyond which `cosines` and `wave` lose accuracy, and beyond which `wrap_phases` does.
inline constexpr double largest_cosine_angle = 39000, largest_wave_phase = 1e8, largest_wrapped_phase = 1e30;

/// The sample numbers that the values of a span belong to: `first`, `first + stride` and so on.
struct Steps {
  int first;
  int stride;
};

/// ZzFX's own sequence, from -1 to 1, for consecutive samples. Exact.
void jitter(int first, std::span<double> out);
/// cos(rate · sample number), within 3 units in the last place.
void cosines(double rate, int first, std::span<double> out);
/// How many phases lie within rounding of a quarter turn, where waves have their edges and zeros.
std::size_t count_on_edges(std::span<const double> phases);
bool any_beyond(std::span<const double> phases, double limit);
/// Takes whole turns off.
void wrap_phases(std::span<double> phases);

/// The waveform, with its curve. The noise shape is taken as a sine: its phases come cubed.
void wave(ZzfxShape shape, double curve, std::span<const double> phases, float* levels);
/// Multiplies by a gain that starts at `start` and gains `slope` from one value to the next.
void apply_ramp(float start, float slope, std::span<float> levels);
void apply_tremolo(float depth, float period, Steps steps, std::span<float> levels);
/// Mixes `earlier` in, half and half. It fades out over the last `delay` samples before sample `length`.
void add_echo(const float* earlier, float delay, float length, Steps steps, std::span<float> levels);
/// Writes each level `count` times.
void hold(std::span<const float> levels, std::size_t count, float* out);
/// Turns each NaN into 0, and returns the peak.
float scrub(std::span<float> samples);

}  // namespace knell::zzfx_kernels
