#include "physics/rubs.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

namespace knell::physics {
namespace {

constexpr float lasting_seconds = 0.06F;      // A shorter contact is part of a bounce.
constexpr float lost_seconds = 0.07F;         // Longer than a physics step, so that a faster update does not lose it.
constexpr float longest_gap_seconds = 0.25F;  // Reports may come this far apart, as they do over a network.
constexpr float smoothing_seconds = 0.06F;
constexpr float holder_advantage = 1.5F;  // What sounds keeps its place, and its kind, against a near equal.

}  // namespace

float RubTracker::Wander::next(Random& random, float seconds) {
  constexpr float changes_per_second = 7;
  const float share = 1 - std::exp(-changes_per_second * seconds);
  if (random.chance(share)) target = random.uniform(-1, 1);
  return value = std::lerp(value, target, share);
}

bool RubTracker::Track::is_lost() const { return unseen > std::max(lost_seconds, 1.7F * gap); }

std::span<const Rub, RubTracker::slots> RubTracker::follow(std::span<const Touch> touches, int budget, float seconds) {
  for (Track& track : tracks_) track.unseen += track.used ? seconds : 0;
  for (Rub& rub : rubs_) rub.touch.position += rub.gain > 0 ? rub.touch.carried * seconds : Vec3{};
  for (const Touch& touch : touches) note(touch);

  struct Claim {
    float rank, speed;
    std::size_t slot;
  };
  std::array<Claim, slots> storage{};
  std::size_t count = 0;
  for (std::size_t slot = 0; slot < slots; ++slot) {
    Rub& rub = rubs_[slot];
    if (const float speed = speed_heard(slot); speed > 0) {
      storage[count++] = {rub.touch.heard * (rub.gain > 0 ? holder_advantage : 1), speed, slot};
    }
    rub.gain = 0;
  }
  const std::span claims(storage.data(), count);
  std::ranges::sort(claims, std::greater{}, [](const Claim& claim) { return std::pair(claim.rank, claim.slot); });
  for (const Claim& claim : claims.first(std::min(count, static_cast<std::size_t>(budget)))) {
    sound(claim.slot, claim.speed, seconds);
  }
  return rubs_;
}

void RubTracker::note(const Touch& touch) {
  std::size_t slot = 0;
  while (slot < slots && !(tracks_[slot].used && rubs_[slot].touch.key == touch.key)) ++slot;
  if (slot == slots) {
    const auto stalest = std::ranges::max_element(
        tracks_, {}, [](const Track& each) { return each.used ? each.unseen : std::numeric_limits<float>::max(); });
    if (stalest->used && !stalest->is_lost()) return;
    slot = static_cast<std::size_t>(stalest - tracks_.begin());
    tracks_[slot] = {.used = true};
  }
  Track& track = tracks_[slot];
  const float share = 1 - std::exp(-track.unseen / smoothing_seconds);
  track.rolling = lerp(track.rolling, touch.rolling, share);
  track.slip = lerp(track.slip, touch.slip, share);
  track.gap = std::max(track.unseen, 0.7F * track.gap);
  track.age += std::exchange(track.unseen, 0.0F);
  rubs_[slot].touch = touch;
}

/// Lets go of a lost contact, and settles whether a lasting one rolls or slides. 0 if it does neither.
float RubTracker::speed_heard(std::size_t slot) {
  Track& track = tracks_[slot];
  if (track.is_lost() && track.unseen > longest_gap_seconds) track = {};
  if (track.is_lost() || track.age < lasting_seconds) return 0;
  Rub& rub = rubs_[slot];
  const bool sounding = rub.gain > 0;
  const float rolling = length(track.rolling), slip = length(track.slip);
  const float bias = !sounding ? 1 : rub.kind == CueKind::roll ? holder_advantage : 1 / holder_advantage;
  rub.kind = rolling * bias > slip ? CueKind::roll : CueKind::slide;
  const float speed = rolling + slip;
  return speed > min_rubbing_speed * (sounding ? 1 : 2) ? speed : 0;
}

void RubTracker::sound(std::size_t slot, float speed, float seconds) {
  Track& track = tracks_[slot];
  Rub& rub = rubs_[slot];
  rub.gain = rubbing_gain(speed, rub.touch.weight) * (1 + 0.3F * track.loudness.next(random_, seconds));
  rub.speed = speed * (1 + 0.2F * track.pace.next(random_, seconds));
}

}  // namespace knell::physics
