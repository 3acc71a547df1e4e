#include "acoustics/arrival_glide.hpp"

#include <algorithm>
#include <cmath>

namespace knell::acoustics {

void ArrivalGlide::advance(Vec3 listener, const AcousticSource& source, const Finding& finding, float share,
                           Arrival& arrival) {
  // A glide from near silence would leap by tens of decibels in its first step.
  const float most_rise = share == 1 ? endless : 2.5F;
  const Bands& bands = finding.bands;
  const Row first{bands[0], bands[1], bands[2], bands[3], bands[4], bands[5], bands[6], finding.round};
  const Row rest{finding.detour,   finding.nearer, finding.swerve.x, finding.swerve.y,
                 finding.swerve.z, finding.spread, finding.indoors,  finding.extra_treble};
  constexpr Row headroom{1e-3F, 1e-3F, 1e-3F, 1e-3F, 1e-3F, 1e-3F, 1e-3F, 1};
  for (std::size_t i = 0; i < first.size(); ++i) {
    const float most = (first_[i] + headroom[i]) * most_rise, wanted = first[i];
    glide(first_[i], wanted < most ? wanted : most, share);
    glide(rest_[i], rest[i], share);
  }
  const float detour = rest_[0], nearer = rest_[1];
  const Vec3 swerve{rest_[2], rest_[3], rest_[4]};

  const float straight = distance(listener, source.position);
  arrival.position = source.position;
  arrival.distance = straight;
  if (swerve != Vec3{} || nearer != 0) {
    const Vec3 direction = (source.position - listener) / (straight + 1e-6F);
    arrival.position = listener + normalized(direction + swerve, direction) * std::max(straight - nearer, 0.1F);
  }
  float scale = 1;
  if (detour > 0) {
    // While gliding, the longer distance can lie past the sound's range; the level must hold all the same.
    const float near_gain = source.curve.gain(straight), far_gain = source.curve.gain(straight + detour);
    if (far_gain * 8 > near_gain * first_[0]) {
      arrival.distance += detour;
      scale = near_gain / far_gain;
    }
  }
  for (std::size_t band = 0; band < band_count; ++band) arrival.bands[band] = first_[band] * scale;
  arrival.gain = std::max(arrival.bands[0], arrival.bands[2]);
  arrival.muffled = finding.is_walled && first_[0] < 0.9F && first_[round] < 0.5F;
  arrival.spread = rest_[5];
  arrival.indoors = rest_[6];
  arrival.reverb_treble = 1 + rest_[7];
  arrival.at_listeners = finding.at_listeners;
}

void ArrivalGlide::advance_sends(int reverb, float send, float share, const RoomMix& mix, Arrival& arrival) {
  const auto wet_of = [&](const ReverbSend& any) { return mix.reverbs[any.reverb].tail.wet; };
  const auto is_wanted = [&](const ReverbSend& any) { return any.reverb == reverb; };
  auto wanted = std::ranges::find_if(sends_, is_wanted);
  if (wanted == sends_.end() && reverb >= 0) {
    wanted = share == 1 ? sends_.begin() : std::ranges::find(sends_, 0.0F, &ReverbSend::gain);
    if (wanted == sends_.end()) {
      // Waiting for one of the two to fade would leave a hole in the reverb, so the quieter joins the other at once.
      const auto level_of = [&](const ReverbSend& any) { return any.gain * wet_of(any); };
      const std::size_t quieter = level_of(sends_[1]) < level_of(sends_[0]) ? 1 : 0;
      ReverbSend& louder = sends_[1 - quieter];
      louder.gain *= std::sqrt(1 + squared(level_of(sends_[quieter]) / (level_of(louder) + 1e-20F)));
      sends_[quieter].gain = 0;
      arrival.sends = sends_;
      return;
    }
    wanted->reverb = static_cast<std::uint8_t>(reverb);
  }
  for (auto any = sends_.begin(); any != sends_.end(); ++any) {
    // Two reverbs add by energy.
    if (any != wanted && any->gain == 0) continue;
    const float energy = squared(any->gain) * (1 - share) + (any == wanted ? squared(send) * share : 0);
    const bool is_drowned =
        any != wanted && (energy < 1e-8F || (wanted != sends_.end() &&
                                             energy * squared(wet_of(*any)) < 1e-3F * squared(send * wet_of(*wanted))));
    any->gain = energy > 1e-16F && !is_drowned ? std::sqrt(energy) : 0;
  }
  arrival.sends = sends_;
}

void glide_reverb(RoomReverb& reverb, const RoomReverb& target, float share) {
  // A reverb that is silent has no decay to glide from.
  const float own_share = reverb.tail.wet == 0 ? 1 : share;
  glide(reverb.tail.wet, target.tail.wet, share);
  reverb.listener = target.listener;
  if (target.tail.wet == 0) return;
  for (std::size_t band = 0; band < band_count; ++band) {
    glide(reverb.tail.rt60[band], target.tail.rt60[band], own_share);
    glide(reverb.colour[band], target.colour[band], own_share);
  }
  glide(reverb.tail.pre_delay, target.tail.pre_delay, own_share);
  Vec3 pull = reverb.direction * (1 - reverb.spread);
  glide(pull, target.direction * (1 - target.spread), own_share);
  reverb.direction = normalized(pull);
  reverb.spread = std::clamp(1 - length(pull), 0.0F, 1.0F);
}

void glide_taps(std::array<EchoTap, max_echoes>& taps, std::span<const EchoTap> targets, float share) {
  FixedList<EchoTap, max_echoes> unplaced;
  for (const EchoTap& echo : targets) unplaced.push_back(echo);
  std::array<bool, max_echoes> is_free{};
  for (std::size_t slot = 0; slot < max_echoes; ++slot) {
    EchoTap& tap = taps[slot];
    is_free[slot] = tap.gain == 0;
    if (is_free[slot]) continue;
    const auto same_wall = std::ranges::find_if(unplaced, [&](const EchoTap& echo) {
      return dot(echo.direction, tap.direction) > 0.94F && std::abs(echo.delay - tap.delay) < 0.012F;
    });
    if (same_wall == unplaced.end()) {
      tap.gain = tap.gain > 1e-4F ? tap.gain * (1 - share) : 0;
      continue;
    }
    tap = {same_wall->delay, std::lerp(tap.gain, same_wall->gain, share), same_wall->direction};
    unplaced.erase(static_cast<std::size_t>(same_wall - unplaced.begin()));
  }
  for (std::size_t slot = 0; slot < max_echoes && !unplaced.empty(); ++slot) {
    if (!is_free[slot]) continue;
    taps[slot] = {unplaced[0].delay, unplaced[0].gain * share, unplaced[0].direction};
    unplaced.erase(0);
  }
}

}  // namespace knell::acoustics
