#include "acoustics/arrival_glide.hpp"

#include <algorithm>

#include "acoustics/vectors.hpp"

namespace knell::acoustics {
namespace {

/// The rest of a sound from another room rings in the listener's, having come in.
constexpr float share_in_own_room = 0.85F;

}  // namespace

ArrivalGlide::Blend ArrivalGlide::blend_of(Vec3 listener, const AcousticSource& source, float straight,
                                           const Finding& finding) {
  const Muffling walls = finding.through_walls;
  Blend blend{walls.gain, walls.cutoff_hz};
  if (finding.clarity == 0 || walls.gain == 1) return blend;
  const float to_bend = distance(listener, finding.first_bend);
  const float length =
      std::max(to_bend + finding.between_bends + distance(finding.last_bend, source.position), straight);
  const float way_gain = finding.clarity * source.curve.gain(length) / (source.curve.gain(straight) + 1e-12F);
  // The way takes over wholly once it is as loud as the wall, and begins to at half of that.
  blend.round = smoothstep(2 * way_gain / (walls.gain + 1e-12F) - 1);
  blend.gain = std::max(walls.gain, way_gain);
  blend.cutoff_hz += blend.round * std::max(Muffling::of(finding.clarity).cutoff_hz - walls.cutoff_hz, 0.0F);
  blend.detour = blend.round * (length - straight);
  blend.nearer = blend.round * (straight - to_bend);
  blend.swerve =
      ((finding.first_bend - listener) / (to_bend + 1e-6F) - (source.position - listener) / (straight + 1e-6F)) *
      blend.round;
  return blend;
}

void ArrivalGlide::advance_room(std::int8_t slot, float share) {
  if (share == 1 || room_share_ == 0) room_slot_ = slot;
  glide(room_share_, room_slot_ == slot && slot >= 0 ? share_in_own_room : 0, share);
  if (room_slot_ != slot && room_share_ < 0.02F) room_share_ = 0;
}

Arrival ArrivalGlide::advance(Vec3 listener, const AcousticSource& source, const Finding& finding,
                              const AcousticSettings& settings, float share) {
  const float straight = distance(listener, source.position);
  const bool is_clear = finding.through_walls.gain == 1 && finding.through_walls.cutoff_hz == clear_cutoff_hz;
  if (is_clear && finding.room_slot < 0 && room_slot_ < 0 && now_ == Blend{}) return {source.position, straight};
  Blend target = blend_of(listener, source, straight, finding);
  if (!settings.occlusion && !source.transmission)
    target = {.round = target.round, .nearer = target.nearer, .swerve = target.swerve};
  advance_room(settings.reverb ? finding.room_slot : std::int8_t{-1}, share);
  if (now_ != target) {
    // A glide from near silence would leap by tens of decibels in its first step.
    const float most_rise = share == 1 ? endless : 1.8F;
    target.gain = std::min(target.gain, (now_.gain + 1e-4F) * most_rise);
    target.cutoff_hz = std::min(target.cutoff_hz, now_.cutoff_hz * most_rise);
    for (float Blend::* part : {&Blend::gain, &Blend::round, &Blend::detour, &Blend::nearer}) {
      glide(now_.*part, target.*part, share);
    }
    const float cutoff_gap = (now_.cutoff_hz - target.cutoff_hz) * (1 - share);
    now_.cutoff_hz = target.cutoff_hz + (std::abs(cutoff_gap) > 1 ? cutoff_gap : 0);
    glide(now_.swerve, target.swerve, share);
  }

  const bool is_muffled = now_.gain < 0.9F && now_.round < 0.5F;
  Arrival arrival{source.position, straight, now_.gain, now_.cutoff_hz, is_muffled, room_slot_, room_share_};
  if (now_.round == 0) return arrival;
  const Vec3 direction = (source.position - listener) / (straight + 1e-6F);
  arrival.position = listener + normalized(direction + now_.swerve, direction) * std::max(straight - now_.nearer, 0.1F);
  // While gliding, the longer distance can lie past the sound's range; the level must hold all the same.
  const float level = now_.gain * source.curve.gain(straight), far_gain = source.curve.gain(straight + now_.detour);
  if (far_gain * 2 > level) {
    arrival.distance += now_.detour;
    arrival.gain = level / far_gain;
  }
  return arrival;
}

}  // namespace knell::acoustics
