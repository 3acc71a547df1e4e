#include "acoustics/reverb_groups.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace knell::acoustics {
namespace {

/// Keeps every ratio of energies finite, so that a door may shut on a ring and open on it again.
constexpr float faintest = 1e-9F;
/// Seconds. A sound that travels feeds its reverb late, so even a dead room's is kept for this long.
constexpr double least_ring = 0.5;

float rung_down(float power, float seconds, const Reverberation& heard) {
  return std::max(power * std::exp(-nepers_in_60_db * seconds / (heard.rt60[band_1khz] + 0.01F)), 1e-20F);
}

/// Whether a send can make up the difference between the cell's level and the reverb's gain.
bool is_in_range(const Reverberation& cell, const ReverbGroups::Group& group) {
  const float louder = cell.energy[band_1khz] / group.energy_gain;
  return louder <= 300 && louder >= 1e-4F;
}

/// About 1 where the two can just be told apart among other sounds.
float difference(const Reverberation& cell, const ReverbGroups::Group& group) {
  const auto apart = [](float a, float b) { return 2 * std::abs(a - b) / (a + b + 1e-20F); };
  return apart(cell.rt60[band_1khz], group.heard.rt60[band_1khz]) / 0.2F +
         distance(cell.direction, group.heard.direction) / 0.5F + std::abs(cell.onset - group.heard.onset) / 0.025F +
         apart(cell.energy[5] / cell.energy[band_1khz], group.heard.energy[5]) +
         (is_in_range(cell, group) ? 0.0F : 2.0F);
}

}  // namespace

void ReverbGroups::set_count(std::size_t count) {
  if (std::exchange(count_, count) != count) forget_cells();
}

void ReverbGroups::forget_cells() {
  for (const NodeId cell : ringing_) rings_[cell] = {};
  ringing_.clear();
}

void ReverbGroups::feed(NodeId cell, float power, const Bands& through_walls, Vec3 towards, double now) {
  Ring& ring = rings_[cell];
  if (!std::exchange(ring.is_listed, true)) ringing_.push_back(cell);
  power = std::clamp(power, 1e-12F, 1e12F);
  if (ring.fed == 0 || power > ring.loudest) {
    ring.loudest = power;
    ring.through_walls = through_walls;
    ring.towards = towards;
  }
  ring.fed += power;
  if (ring.group == no_group) return;
  double& rings_until = groups_[std::size_t{static_cast<std::uint8_t>(ring.group)}].rings_until;
  rings_until = std::max(rings_until, now + least_ring);
}

void ReverbGroups::follow_levels(float seconds, double now, ListenerField& field, bool physical) {
  std::array<float, max_reverbs_alone> before{}, after{}, powers{};
  for (const NodeId cell : ringing_) {
    Ring& ring = rings_[cell];
    Reverberation heard = field.reverberation(cell);
    const Liveness& there = field.level().exchange.liveness(cell);
    const float kept = kept_of(there, physical);
    if (ring.through_walls[2] * there.energy[2] * kept > heard.energy[2]) {
      heard.rt60 = there.rt60;
      heard.onset = 0.03F;
      heard.direction = ring.towards * 0.85F;
    }
    for (std::size_t band = 0; band < band_count; ++band)
      heard.energy[band] =
          std::max({heard.energy[band], ring.through_walls[band] * there.energy[band] * kept, faintest});
    if (heard.rt60[band_1khz] == 0) heard.rt60 = there.rt60;

    ring.power = rung_down(ring.power, seconds, heard);
    if (ring.group != no_group) {
      const auto group = std::size_t{static_cast<std::uint8_t>(ring.group)};
      before[group] += ring.loudness();
      after[group] += ring.power * heard.energy[band_1khz];
      powers[group] += ring.power;
    }
    ring.heard = heard;
    if (ring.fed > 0) ring.silent_at = now + least_ring + 1.2 * std::ranges::max(heard.rt60);
    ring.power = std::max(ring.power, std::exchange(ring.fed, 0.0F));
  }
  for (std::size_t i = 0; i < count_; ++i) {
    Group& group = groups_[i];
    group.content = std::max(rung_down(group.content, seconds, group.heard), std::exchange(group.sent, 0.0F));
    if (before[i] == 0) continue;
    // It may also hold the rings of cells that have left it, and these must not rise with one that was all but silent.
    float& gain = group.energy_gain;
    const float most = std::min(std::max(4 * after[i] / group.content, gain), 1e4F);
    gain = std::max(std::min(gain * (after[i] / before[i]), most), faintest);
    // Sends make up any difference, but would drift without end. This is too slow to be heard in a tail.
    gain *= std::pow(std::clamp(after[i] / powers[i] / gain, 0.3F, 3.0F), 0.1F * seconds);
  }
}

void ReverbGroups::regroup(Ring& ring, double now) {
  const std::span groups = std::span{groups_}.first(count_);
  const auto distance_to = [&](const Group& group) {
    return group.rings_until < now ? endless : difference(ring.heard, group);
  };
  const float current =
      ring.group != no_group ? distance_to(groups[std::size_t{static_cast<std::uint8_t>(ring.group)}]) : endless;
  if (current < 1.6F) return;
  auto chosen = std::ranges::min_element(groups, {}, distance_to);
  const float nearest = distance_to(*chosen);
  const auto weakest = std::ranges::min_element(
      groups, {}, [&](const Group& group) { return group.rings_until < now ? -1 : group.loudness; });
  // One that still rings keeps its gain. If that is no better, the cell would go from one to another without end.
  const bool is_spare = weakest->rings_until < now || (weakest->loudness < 0.02F * ring.loudness() &&
                                                       (is_in_range(ring.heard, *weakest) || current == endless));
  if (nearest > 1.2F && is_spare) {
    chosen = weakest;
    // Only a reverb that is silent may change its gain at a stroke.
    if (chosen->rings_until < now) {
      chosen->energy_gain = ring.heard.energy[band_1khz];
      ++chosen->serial;
    }
    chosen->heard = ring.heard;
    for (float& energy : chosen->heard.energy) energy /= ring.heard.energy[band_1khz];
    chosen->loudness = ring.loudness();
    chosen->rings_until = ring.silent_at;
  } else if (nearest > current - 0.6F) {
    return;
  }
  ring.group = static_cast<std::int8_t>(chosen - groups.begin());
}

void ReverbGroups::describe_groups(double now) {
  std::array<Reverberation, max_reverbs_alone> sums{};
  std::array<float, max_reverbs_alone> weights{};
  for (const NodeId cell : ringing_) {
    const Ring& ring = rings_[cell];
    if (ring.group == no_group) continue;
    const auto group = std::size_t{static_cast<std::uint8_t>(ring.group)};
    const float weight = ring.loudness();
    for (std::size_t band = 0; band < band_count; ++band) {
      sums[group].energy[band] += ring.power * ring.heard.energy[band];
      sums[group].rt60[band] += weight * ring.heard.rt60[band];
    }
    sums[group].onset += weight * ring.heard.onset;
    sums[group].direction += ring.heard.direction * weight;
    weights[group] += weight;
    groups_[group].rings_until = std::max(groups_[group].rings_until, ring.silent_at);
  }
  for (std::size_t i = 0; i < count_; ++i) {
    Group& group = groups_[i];
    group.loudness = weights[i];
    if (group.rings_until < now) group.energy_gain = 0;
    if (weights[i] == 0) continue;
    for (std::size_t band = 0; band < band_count; ++band) {
      group.heard.energy[band] = std::min(sums[i].energy[band] / weights[i], 100.0F);
      group.heard.rt60[band] = std::min(sums[i].rt60[band] / weights[i], 60.0F);
    }
    group.heard.onset = sums[i].onset / weights[i];
    group.heard.direction = sums[i].direction / weights[i];
  }
}

void ReverbGroups::update(float seconds, double now, ListenerField& field, bool physical) {
  follow_levels(seconds, now, field, physical);
  ringing_.erase_if([&](NodeId cell) {
    if (rings_[cell].silent_at >= now) return false;
    rings_[cell] = {};
    return true;
  });
  // The loudest choose first. They are nearly in order already.
  ringing_.sort_by([&](NodeId cell) { return -rings_[cell].loudness(); });
  for (const NodeId cell : ringing_) {
    // What has stopped stays in the reverb that it is ringing in.
    Ring& ring = rings_[cell];
    if (ring.heard.energy[2] > 100 * faintest && std::exchange(ring.loudest, 0.0F) > 0) regroup(ring, now);
  }
  describe_groups(now);
}

}  // namespace knell::acoustics
