#include "voices/voice_panner.hpp"

#include <hwy/base.h>

#include <cmath>
#include <numbers>

#include "spatial/panning.hpp"

namespace knell {
namespace {

constexpr float squared_value(float value) { return value * value; }

// Air at 20 °C and 50 % humidity, after ISO 9613-1. One pole is within 0.6 dB of it up to this many metres.
constexpr float near_air = 60;

// A reverb's treble is what a low-pass with this corner takes out, and that is this much of a sound at 8 kHz.
constexpr float treble_corner_hz = 4000, treble_at_8_khz = 0.62F;

}  // namespace

VoicePanner::VoicePanner(const OutputLayout& layout, int rate, bool air)
    : layout_(layout),
      shelves_(rate),
      rate_(static_cast<float>(rate)),
      treble_pole_(std::exp(-2 * std::numbers::pi_v<float> * treble_corner_hz / rate_)),
      air_(air),
      // The other modes either have a true behind or leave every ear model out.
      dulls_behind_(layout.mode == OutputMode::stereo || layout.mode == OutputMode::binaural) {}

float VoicePanner::filter(const Bands& bands, float metres_of_air, float dullness, Routing& routing) const {
  // Over as far again, the far filter takes over from it.
  const float near = air_ ? std::min(metres_of_air, std::max(0.0F, 2 * near_air - metres_of_air)) : 0;
  dullness += 4.15e-10F * near * (1 + near * (1.0F / 70));
  if (air_ && metres_of_air > near_air) return filter_far(bands, metres_of_air - near, dullness, routing);
  const dsp::ShelfFitter::Fit fit = shelves_.fit(bands, dullness);
  routing.shelf = fit.shelf;
  return fit.gain;
}

// Further out the loss is a step near 350 Hz, from nitrogen, and a part that grows with the square of the frequency.
HWY_NOINLINE float VoicePanner::filter_far(Bands bands, float metres_beyond, float dullness, Routing& routing) const {
  constexpr Bands step_db_per_km{0.42F, 1.22F, 2.33F, 3.0F, 3.2F, 3.3F, 3.3F};
  constexpr float db_per_km_at_1_khz = 1.64F, farthest_km = 5;
  const float km = std::min(metres_beyond / 1000, farthest_km);
  for (std::size_t band = 0; band < band_count; ++band)
    bands[band] *= std::exp(step_db_per_km[band] * km * (-std::numbers::ln10_v<float> / 20));
  const float frames_per_radian = rate_ / (2000 * std::numbers::pi_v<float>);
  routing.air = db_per_km_at_1_khz * km * (std::numbers::ln10_v<float> / 10) * squared_value(frames_per_radian);
  const dsp::ShelfFitter::Fit fit = shelves_.fit(bands, dullness);
  routing.shelf = fit.shelf;
  return fit.gain;
}

void VoicePanner::pan_front(float side, float gain, Routing& routing) const {
  // One channel is the mean of the two, and has to carry all the power itself.
  const dsp::StereoGains gains =
      layout_.single_channel ? dsp::StereoGains{1, 1} : pan_stereo(layout_.mode == OutputMode::mono ? 0 : side);
  routing.send(0, gain * gains.left);
  routing.send(1, gain * gains.right);
}

void VoicePanner::aim(const Vec3& direction, float spread, float gain, Routing& routing) const {
  routing.direction = direction;
  routing.spread = spread;
  if (layout_.mode == OutputMode::stereo || layout_.mode == OutputMode::mono) {
    pan_front(direction.x * (1 - spread), gain, routing);
  } else if (layout_.uses_ears()) {
    routing.send(outlet::first_ears + layout_.ears, gain);
  } else {
    const auto speakers = std::span{routing.gains}.first(layout_.speakers());
    pan_surround(direction, spread, speakers);
    for (std::size_t i = 0; i < speakers.size(); ++i) routing.send(i, speakers[i] * gain);
  }
}

void VoicePanner::place_spatial(const Emitter& emitter, const Arrival& arrival, const Bearing& bearing, float gain,
                                Routing& routing) const {
  constexpr float behind_cutoff_hz = 7000;
  routing.clear();
  if (bearing.screen_side) {
    pan_front(*bearing.screen_side, gain * bearing.distance_gain * filter(arrival.bands, 0, 0, routing), routing);
  } else {
    const float behind = dulls_behind_ ? std::max(0.0F, bearing.direction.z) * (1 - bearing.spread) : 0;
    const float level =
        filter(arrival.bands, arrival.distance, squared_value(behind * (1 / behind_cutoff_hz)), routing);
    aim(bearing.direction, bearing.spread, gain * level * bearing.distance_gain * bearing.cone_gain, routing);
  }

  const auto [first, second] = arrival.sends;
  if (first.gain + second.gain + arrival.echo_send == 0 && arrival.reflections < 0) return;
  // A room is lit from every side of a cone, so it loses less to it than the first arrival does.
  const float send = gain * emitter.reverb_send * std::sqrt(bearing.cone_gain);
  routing.filtered_sends = arrival.muffled && emitter.transmission ? 1 : 0;
  if (arrival.reverb_treble != 1 && routing.air == 0) {
    routing.treble_pole = treble_pole_;
    routing.extra_treble = (arrival.reverb_treble - 1) / treble_at_8_khz;
  }
  routing.send(outlet::first_reverb + second.reverb, send * second.gain);
  routing.send(outlet::first_reverb + first.reverb,
               send * (first.reverb == second.reverb ? std::hypot(first.gain, second.gain) : first.gain));
  routing.send(outlet::echoes, send * arrival.echo_send);
  if (arrival.reflections >= 0) routing.send(outlet::first_reflections + arrival.reflections, send);
}

void VoicePanner::place_echo(const EchoTap& tap, Vec3 direction, Routing& routing) const {
  aim(direction, 0, tap.gain * filter(all_bands(1), tap.delay * speed_of_sound, 0, routing), routing);
}

void VoicePanner::place_flat(const Arrival& arrival, float gain, float pan, Routing& routing) const {
  routing.clear();
  gain *= filter(arrival.bands, 0, 0, routing);
  if (layout_.mode == OutputMode::mono) pan = 0;
  const float far_side = pan == 0 ? 1 : std::max(0.0F, std::cos(pan * (std::numbers::pi_v<float> / 2)));
  routing.send(0, pan > 0 ? gain * far_side : gain);
  routing.send(1, pan < 0 ? gain * far_side : gain);
}

}  // namespace knell
