#include <algorithm>
#include <cmath>

#include "knell/zzfx.hpp"
#include "sound/zzfx/numbers.hpp"

namespace knell {
namespace {

// The ranges are wide enough for nearly all lines from public games.
constexpr std::array<ZzfxParameter, zzfx_parameter_count> zzfx_table = [] {
  using enum SliderScale;
  using enum ZzfxGroup;
  using P = ZzfxParams;
  return std::array<ZzfxParameter, zzfx_parameter_count>{{
      {&P::volume, "volume", "Volume", "", 0, 5, squared, sound, 0, "Scales the sound. At 1 it peaks near 0.3."},
      {&P::randomness, "randomness", "Randomness", "", 0, 1, squared, sound, 1,
       "Each play moves the pitch by up to this share."},
      {&P::frequency, "frequency", "Frequency", "Hz", 0, 20000, octaves, sound, 2, "The pitch at the start."},
      {&P::attack, "attack", "Attack", "s", 0, 3, squared, envelope, 0, "The time to rise to full level."},
      {&P::sustain, "sustain", "Sustain", "s", 0, 3, squared, envelope, 2, "The time held at the sustain volume."},
      {&P::release, "release", "Release", "s", 0, 3, squared, envelope, 3, "The time to fade out."},
      {&P::shape, "shape", "Shape", "", 0, 5, choice, sound, 3, "The waveform."},
      {&P::shape_curve, "shape_curve", "Shape curve", "", 0, 15, squared, sound, 4,
       "Below 1 the wave gets squarer, and above 1 spikier. For a square wave it is the duty: 1 is half, and 2 is "
       "all."},
      {&P::slide, "slide", "Slide", "", -100, 100, octaves, pitch, 0, "Moves the pitch; 1 is 500 Hz a second."},
      {&P::delta_slide, "delta_slide", "Delta slide", "", -200, 200, octaves, pitch, 1,
       "Bends the slide, by this much a second."},
      {&P::pitch_jump, "pitch_jump", "Pitch jump", "Hz", -1000, 1000, squared, pitch, 2,
       "Added to the pitch at the jump time, and again in each repeat."},
      {&P::pitch_jump_time, "pitch_jump_time", "Jump time", "s", 0, 1, squared, pitch, 3, "When the pitch jumps."},
      {&P::repeat_time, "repeat_time", "Repeat time", "s", 0, 1, squared, pitch, 4,
       "Restarts the slide and the jump this often, and is the tremolo's period."},
      {&P::noise, "noise", "Noise", "", 0, 10, squared, effects, 0, "Roughens the pitch."},
      {&P::modulation, "modulation", "Modulation", "Hz", -500, 500, octaves, effects, 1,
       "Swings the pitch through zero and back at this rate."},
      {&P::bit_crush, "bit_crush", "Bit crush", "", 0, 1, squared, effects, 2,
       "Holds each sample; 1 holds it for 100 samples."},
      {&P::delay, "delay", "Delay", "s", 0, 1, squared, effects, 3, "Adds an echo after this time."},
      {&P::sustain_volume, "sustain_volume", "Sustain volume", "", 0, 1, linear, envelope, 4,
       "The level after the decay."},
      {&P::decay, "decay", "Decay", "s", 0, 3, squared, envelope, 1,
       "The time to fall from full level to the sustain volume."},
      {&P::tremolo, "tremolo", "Tremolo", "", 0, 1, linear, effects, 4,
       "How far the level dips in each repeat. It needs a repeat time."},
      {&P::filter, "filter", "Filter", "Hz", -10000, 10000, octaves, effects, 5,
       "Positive is a high-pass and negative a low-pass, with its corner at twice this. 0 is off."},
  }};
}();

/// Where an octave scale turns linear, as a share of its top, so that it can reach zero.
constexpr double octave_scale_knee = 1.0 / 250;

/// The value on a scale along which the slider moves evenly.
double to_travel(const ZzfxParameter& parameter, double value) {
  if (parameter.scale == SliderScale::squared) return std::copysign(std::sqrt(std::abs(value)), value);
  if (parameter.scale == SliderScale::octaves) return std::asinh(value / (octave_scale_knee * parameter.slider_max));
  return value;
}

double from_travel(const ZzfxParameter& parameter, double travel) {
  if (parameter.scale == SliderScale::squared) return travel * std::abs(travel);
  if (parameter.scale == SliderScale::octaves) return std::sinh(travel) * octave_scale_knee * parameter.slider_max;
  return parameter.scale == SliderScale::choice ? std::round(travel) : travel;
}

}  // namespace

std::span<const ZzfxParameter, zzfx_parameter_count> zzfx_parameters() { return zzfx_table; }

double ZzfxParameter::slider_position(double value) const {
  const double low = to_travel(*this, slider_min), high = to_travel(*this, slider_max);
  return (to_travel(*this, std::clamp(value, slider_min, slider_max)) - low) / (high - low);
}

double ZzfxParameter::slider_value(double position) const {
  const double travel =
      std::lerp(to_travel(*this, slider_min), to_travel(*this, slider_max), std::clamp(position, 0.0, 1.0));
  return round_to_digits(from_travel(*this, travel), 3);
}

ZzfxShape zzfx_shape(double shape) {
  return static_cast<ZzfxShape>(shape < 0 || shape > 0 ? std::ceil(std::clamp(shape, 1.0, 5.0)) : 0);
}

std::optional<std::string> repair_zzfx(ZzfxParams& params) {
  std::string names;
  for (const ZzfxParameter& parameter : zzfx_table) {
    if (std::isfinite(params.*parameter.member)) continue;
    params.*parameter.member = parameter.default_value();
    names.append(names.empty() ? "" : ", ").append(parameter.name);
  }
  if (names.empty()) return std::nullopt;
  return "not a finite number, so the default is used: " + names;
}

}  // namespace knell
