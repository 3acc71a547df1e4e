#include "voices/voice_panner.hpp"

#include <cmath>
#include <numbers>

#include "spatial/panning.hpp"

namespace knell {
namespace {

constexpr float squared_value(float value) { return value * value; }

float dullness_of_cutoff(float cutoff_hz) { return cutoff_hz < clear_cutoff_hz ? 1 / squared_value(cutoff_hz) : 0; }

}  // namespace

VoicePanner::VoicePanner(const OutputLayout& layout, int rate, bool air, bool rooms)
    : layout_(layout),
      radians_per_hz_(2 * std::numbers::pi_v<float> / static_cast<float>(rate)),
      air_(air),
      rooms_(rooms),
      // The other modes either have a true behind or leave every ear model out.
      dulls_behind_(layout.mode == OutputMode::stereo || layout.mode == OutputMode::binaural) {}

float VoicePanner::pole_of(float dullness) const {
  if (dullness == 0) return 0;
  const float radians = radians_per_hz_ / std::sqrt(dullness);
  return radians < 12 ? std::exp(-radians) : 0;
}

void VoicePanner::pan_front(float side, float gain, Routing& routing) const {
  // One channel is the mean of the two, and has to carry all the power itself.
  const dsp::StereoGains gains =
      layout_.single_channel ? dsp::StereoGains{1, 1} : pan_stereo(layout_.mode == OutputMode::mono ? 0 : side);
  routing.send(0, gain * gains.left);
  routing.send(1, gain * gains.right);
}

void VoicePanner::aim(Vec3 direction, float spread, float gain, Routing& routing) const {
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
  gain *= arrival.gain;
  float dullness = dullness_of_cutoff(arrival.cutoff_hz);
  if (bearing.screen_side) {
    pan_front(*bearing.screen_side, gain * bearing.distance_gain, routing);
  } else {
    aim(bearing.direction, bearing.spread, gain * bearing.distance_gain * bearing.cone_gain, routing);
    dullness += air_dullness(arrival.distance);
    if (dulls_behind_)
      dullness += squared_value(std::max(0.0F, bearing.direction.z) * (1 - bearing.spread) * (1 / behind_cutoff_hz));
  }
  routing.pole = pole_of(dullness);

  if (!rooms_) return;
  // The send falls more slowly than the sound itself, so that far sounds are mostly room.
  const float send = gain * emitter.reverb_send * std::sqrt(bearing.distance_gain * bearing.cone_gain);
  if (arrival.other_room < 0) {
    routing.send(outlet::this_room, send);
  } else {
    routing.send(outlet::this_room, send * std::sqrt(std::max(0.0F, 1 - arrival.other_share)));
    routing.send(outlet::first_other_room + arrival.other_room, send * std::sqrt(arrival.other_share));
  }
}

void VoicePanner::place_flat(const Arrival& arrival, float gain, float pan, Routing& routing) const {
  routing.clear();
  gain *= arrival.gain;
  routing.pole = pole_of(dullness_of_cutoff(arrival.cutoff_hz));
  if (layout_.mode == OutputMode::mono) pan = 0;
  const float far_side = pan == 0 ? 1 : std::max(0.0F, std::cos(pan * (std::numbers::pi_v<float> / 2)));
  routing.send(0, pan > 0 ? gain * far_side : gain);
  routing.send(1, pan < 0 ? gain * far_side : gain);
}

}  // namespace knell
