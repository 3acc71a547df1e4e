#include "voices/channel_panner.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "dsp/fold.hpp"

namespace knell {
namespace {

constexpr float right_angle = std::numbers::pi_v<float> / 2;

/// Degrees clockwise from ahead, and upward, into the listener's frame.
Vec3 direction_at(float azimuth, float elevation = 0) {
  azimuth *= right_angle / 90;
  elevation *= right_angle / 90;
  return {std::sin(azimuth) * std::cos(elevation), std::sin(elevation), -std::cos(azimuth) * std::cos(elevation)};
}

struct FileSpeaker {
  float azimuth, elevation;
  int in_5_1, in_7_1;  // The output's channel, or -1 if it has no such speaker.
};
constexpr int lfe_bit = 3, back_left_bit = 4, back_right_bit = 5, side_left_bit = 9, side_right_bit = 10;
// By the bits of a WAV channel mask, after ITU-R BS.2051.
constexpr std::array<FileSpeaker, dsp::known_speakers> file_speakers{{
    {-30, 0, 0, 0},
    {30, 0, 1, 1},
    {0, 0, 2, 2},
    {0, 0, 3, 3},
    {-150, 0, 4, 4},
    {150, 0, 5, 5},
    {-15, 0, -1, -1},
    {15, 0, -1, -1},
    {180, 0, -1, -1},
    {-90, 0, 4, 6},
    {90, 0, 5, 7},
    {0, 90, -1, -1},
    {-30, 35, -1, -1},
    {0, 35, -1, -1},
    {30, 35, -1, -1},
    {-135, 35, -1, -1},
    {180, 35, -1, -1},
    {135, 35, -1, -1},
}};

/// A first-order microphone, as weights on a field's channels. A plane wave comes out at `omni` plus the dot product of
/// `axis` and its direction, with the field's front at -Z and its right at +X.
std::array<float, max_sound_channels> microphone(Ambisonics kind, int channels, float omni, Vec3 axis) {
  if (kind == Ambisonics::ambix) return {omni, -axis.x, axis.y, -axis.z};
  return {omni * std::numbers::sqrt2_v<float>, -axis.z, -axis.x, channels % 2 == 0 ? axis.y : 0};
}

/// Virtual speakers that turn with the head, in mirrored pairs, each fed by a microphone.
struct FieldDecoder {
  struct Pair {
    float microphone, speaker, elevation = 0;  // Degrees, for the right one.
  };
  std::size_t pairs;
  float omni, directional;
  std::array<Pair, most_strips_of_track / 2> angles;
};
// Two cardioids, which give a plane wave -1.4 dB from ahead and +1.6 dB from the side.
constexpr FieldDecoder cardioid_pair{1, 0.6F, 0.6F, {{{90, 90}}}};
// The rest are max-rE (Daniel, 2000). These two keep a level wave's power.
constexpr FieldDecoder square_of_5_1{2, 0.3536F, 0.5F, {{{45, 30}, {135, 110}}}};
constexpr FieldDecoder hexagon_of_7_1{3, 0.2887F, 0.4082F, {{{30, 30}, {90, 90}, {150, 150}}}};
// At an ear the low notes of all speakers add up and the high ones do not, so the level lies between the two.
constexpr FieldDecoder headphone_cube{
    4, 0.19F, 0.329F, {{{45, 45, 35}, {135, 135, 35}, {45, 45, -35}, {135, 135, -35}}}};

const FieldDecoder& decoder_for(const OutputLayout& layout, std::size_t strips) {
  if (strips == 2) return cardioid_pair;
  if (layout.uses_ears()) return headphone_cube;
  if (layout.speakers() == 2) return cardioid_pair;
  return layout.speakers() == 6 ? square_of_5_1 : hexagon_of_7_1;
}

/// Turns a direction about the head's centre until it lies `angle` to the right of the plane between the ears.
Vec3 at_lateral_angle(Vec3 direction, float angle) {
  const Vec3 within_plane = normalized(Vec3{0, direction.y, direction.z}, {0, 0, -1});
  return within_plane * std::cos(angle) + Vec3{std::sin(angle), 0, 0};
}

}  // namespace

void ChannelPanner::fold_to_pair() const {
  const AudioFormat& format = playhead_.source->format();
  if (format.channels == 2) return;
  if (playhead_.ambisonics != Ambisonics::none) {
    for (const int side : {0, 1})
      strips_[side].weights = microphone(playhead_.ambisonics, format.channels, 1, {side == 0 ? -1.0F : 1.0F, 0, 0});
    return;
  }
  for (int channel = 0; channel < format.channels; ++channel) {
    const dsp::StereoGains fold = dsp::stereo_fold(channel, format.channels, format.speakers);
    strips_[0].weights[channel] = fold.left;
    strips_[1].weights[channel] = fold.right;
  }
}

HWY_NOINLINE void ChannelPanner::place_pair(const Emitter& emitter, const Arrival& arrival, const Bearing& bearing,
                                            float gain) const {
  // Metres from its middle to each channel, at least: from a metre away that is about a pair of speakers.
  constexpr float least_half_width = 0.5F;
  fold_to_pair();
  // Spread would centre both channels, so it parts them instead.
  const float side = std::clamp(bearing.screen_side.value_or(bearing.direction.x), -1.0F, 1.0F);
  const float middle = std::asin(side) * (1 - bearing.spread);
  const float seen = bearing.screen_side ? bearing.distance_gain * right_angle / 3
                                         : std::atan2(std::max(emitter.radius, least_half_width), arrival.distance);
  const float half_width = std::max(seen, bearing.spread * right_angle);
  const std::array angles{std::max(middle - half_width, -right_angle), std::min(middle + half_width, right_angle)};
  // What both channels share is then as loud as one channel would be.
  gain *= 0.5F / std::cos((angles[1] - angles[0]) / 4);

  for (const int channel : {0, 1}) {
    Bearing own = bearing;
    own.direction = at_lateral_angle(bearing.direction, angles[channel]);
    own.spread = 0;
    if (own.screen_side) own.screen_side = own.direction.x;
    panner_.place_spatial(emitter, arrival, own, gain, strips_[channel].routing);
  }
}

void ChannelPanner::send_to_front(Sides gains, Routing& routing) const {
  if (panner_.layout().mode == OutputMode::mono) gains.left = gains.right = (gains.left + gains.right) / 2;
  routing.send(0, gains.left);
  routing.send(1, gains.right);
}

HWY_NOINLINE void ChannelPanner::place_flat(const Arrival& arrival, float gain, float pan,
                                            const Viewpoint& viewpoint) const {
  Routing& first = strips_[0].routing;
  panner_.place_flat(arrival, gain, pan, first);
  if (strips_.size() == 1) return;
  // Every strip has the filter that one channel would have, and its own share of the two sides' gains.
  const Sides sides{first.gains[0], first.gains[1]};
  first.gains[0] = first.gains[1] = 0;
  first.mask &= ~outlet::front_mask;
  for (StripPlan& strip : strips_.subspan(1)) strip.routing = first;

  if (playhead_.ambisonics != Ambisonics::none) {
    decode_field(sides, viewpoint);
  } else if (strips_.size() > 2) {
    place_speakers(sides);
  } else {
    fold_to_pair();
    send_to_front({sides.left, 0}, strips_[0].routing);
    send_to_front({0, sides.right}, strips_[1].routing);
  }
}

void ChannelPanner::place_speakers(Sides sides) const {
  const AudioFormat& format = playhead_.source->format();
  const OutputLayout& layout = panner_.layout();
  std::uint32_t present = 0;
  for (int i = 0; i < format.channels; ++i) present |= 1U << dsp::speaker_of(i, format.channels, format.speakers);
  const bool has_two_surround_pairs = (present >> back_left_bit & present >> side_left_bit & 1U) != 0;

  for (int channel = 0; channel < format.channels; ++channel) {
    Routing& routing = strips_[channel].routing;
    const int bit = dsp::speaker_of(channel, format.channels, format.speakers);
    FileSpeaker speaker = file_speakers[bit];
    const bool surround =
        bit == back_left_bit || bit == back_right_bit || bit == side_left_bit || bit == side_right_bit;
    if (surround && !has_two_surround_pairs) speaker.azimuth = std::copysign(110.0F, speaker.azimuth);
    const bool central = speaker.azimuth == 0 || speaker.azimuth == 180;
    const float gain = central ? (sides.left + sides.right) / 2 : (speaker.azimuth < 0 ? sides.left : sides.right);
    const int own = layout.speakers() == 6 ? speaker.in_5_1 : (layout.speakers() == 8 ? speaker.in_7_1 : -1);

    if (own >= 0) {
      routing.send(own, gain);
    } else if (layout.speakers() == 2 && !layout.uses_ears()) {
      const dsp::StereoGains fold = dsp::stereo_fold(channel, format.channels, format.speakers);
      send_to_front({fold.left * sides.left, fold.right * sides.right}, routing);
    } else {
      // The LFE has no direction.
      panner_.aim(direction_at(speaker.azimuth, speaker.elevation), bit == lfe_bit ? 1 : 0, gain, routing);
    }
  }
}

void ChannelPanner::decode_field(Sides sides, const Viewpoint& viewpoint) const {
  const FieldDecoder& decoder = decoder_for(panner_.layout(), strips_.size());
  const Vec3 world_x = viewpoint.turn({1, 0, 0}), world_y = viewpoint.turn({0, 1, 0}),
             world_z = viewpoint.turn({0, 0, 1});

  for (StripPlan& strip : strips_.subspan(2 * decoder.pairs)) strip.weights = {};
  for (std::size_t i = 0; i < 2 * decoder.pairs; ++i) {
    const bool left = i % 2 == 0;
    const auto [aim, speaker, elevation] = decoder.angles[i / 2];
    const Vec3 direction = direction_at(left ? -aim : aim, elevation);
    const Vec3 in_world{dot(direction, world_x), dot(direction, world_y), dot(direction, world_z)};
    strips_[i].weights = microphone(playhead_.ambisonics, playhead_.source->format().channels, decoder.omni,
                                    in_world * decoder.directional);
    if (decoder.pairs == 1)
      send_to_front({left ? sides.left : 0, left ? 0 : sides.right}, strips_[i].routing);
    else
      panner_.aim(direction_at(left ? -speaker : speaker, elevation), 0, left ? sides.left : sides.right,
                  strips_[i].routing);
  }
}

}  // namespace knell
