#include "acoustics/decay_meter.hpp"

#include <algorithm>
#include <cmath>

#include "acoustics/vectors.hpp"

namespace knell::acoustics {
namespace {

constexpr float free_paths_per_mark = 0.75F;
constexpr float longest_flight = 300;  // Metres.
constexpr int most_bounces = 72;

/// A real stone cell's tail is some 11 dB above the direct sound at a metre, which would drown speech and steps. This
/// keeps the order of rooms, from how much energy bounces again and again, but never passes 0.5.
float held_down_wet(float late_energy, float size, float enclosure) {
  const float ringing = std::max(late_energy - 0.01F, 0.0F);
  return 0.5F * enclosure * squared(enclosure) * std::sqrt(ringing / (ringing + 5) / (1 + squared(size / 30)));
}

}  // namespace

bool DecayMeter::step(RayCaster& rays, const Surfaces& surfaces, Random& random, Vec3 origin, int paths) {
  if (walker_.mark == 0) launch(random, origin, paths);
  if (advance(rays, surfaces, random)) return false;
  probe_.late_energy += walker_.late_energy;
  probe_.late_energy_squared += squared(walker_.late_energy);
  walker_.mark = 0;
  if (++paths_done_ < paths) return false;
  finish_probe(origin);
  return true;
}

void DecayMeter::settle(RayCaster& rays, const Surfaces& surfaces, Random& random, Vec3 origin, int paths) {
  const auto probe = [&](int count) {
    while (!step(rays, surfaces, random, origin, count)) continue;
  };
  // A small probe first finds the room's size, which sets how far apart the marks are.
  *this = {};
  probe(std::max(paths / 16, 4));
  const float metres_per_mark = std::max(figures_.size, 0.2F) * free_paths_per_mark;
  *this = {};
  metres_per_mark_ = metres_per_mark;
  probe(paths);
}

void DecayMeter::launch(Random& random, Vec3 origin, int paths) {
  // A Fibonacci spiral covers the sphere evenly. It is turned for each probe, so that narrow gaps are met in time.
  if (paths_done_ == 0) turn_ = random.uniform();
  const auto index = static_cast<float>(paths_done_);
  const float height = 1 - 2 * std::min((index + random.uniform()) / static_cast<float>(paths), 1.0F);
  const float angle = 2 * half_turn * (turn_ + index * golden_share);
  const float radius = std::sqrt(1 - squared(height));
  walker_ = {.position = origin,
             .direction = {radius * std::cos(angle), height, radius * std::sin(angle)},
             .energy = all_bands(1),
             .mark = 1};
}

void DecayMeter::pass_marks() {
  Walker& walker = walker_;
  for (; walker.mark <= decay_marks && static_cast<float>(walker.mark) * metres_per_mark_ <= walker.travelled;
       ++walker.mark) {
    for (std::size_t band = 0; band < band_count; ++band) probe_.curve[walker.mark][band] += walker.energy[band];
  }
}

/// A path that is caught in a small space goes on losing energy at the rate it has so far.
void DecayMeter::extend_walker() {
  Bands kept{};
  for (std::size_t band = 0; band < band_count; ++band) {
    kept[band] = std::pow(walker_.energy[band], metres_per_mark_ / std::max(walker_.travelled, 1e-3F));
  }
  while (walker_.mark <= decay_marks && std::ranges::max(walker_.energy) > 1e-6F) {
    for (std::size_t band = 0; band < band_count; ++band) walker_.energy[band] *= kept[band];
    walker_.travelled += metres_per_mark_;
    pass_marks();
  }
}

bool DecayMeter::advance(RayCaster& rays, const Surfaces& surfaces, Random& random) {
  Walker& walker = walker_;
  const RayHit hit = rays.cast(walker.position, walker.direction, longest_flight);
  if (!hit) return false;
  walker.travelled += hit.distance;
  pass_marks();
  probe_.hits += 1;
  probe_.metres += hit.distance;

  const Surface& surface = surfaces[hit.material];
  float strongest = 0;
  for (std::size_t band = 0; band < band_count; ++band) {
    walker.energy[band] = walker.energy[band] * surface.reflection[band] + 1e-20F;
    strongest = std::max(strongest, walker.energy[band]);
  }
  if (++walker.bounces == 1) {
    probe_.first_hits += 1;
    vote(hit.material);
  } else {
    walker.late_energy += walker.energy[band_1khz];
  }
  if (walker.bounces == most_bounces) extend_walker();
  if (walker.mark > decay_marks || walker.bounces == most_bounces || strongest < 1e-5F) return false;

  // Backing off along the ray stays in the air even in a tight corner.
  const Vec3 normal = facing(hit.normal, walker.direction);
  const float hair = 0.0002F + 2e-7F * (std::abs(walker.position.x) + std::abs(walker.position.z) + hit.distance);
  walker.position += walker.direction * std::max(hit.distance - 10 * hair, 0.0F) + normal * hair;
  walker.direction =
      normalized(random.chance(surface.scattering) ? normal + random_direction(random)  // Lambert's law.
                                                   : walker.direction - normal * (2 * dot(walker.direction, normal)),
                 normal);
  return true;
}

void DecayMeter::vote(Material material) {
  const auto known = std::ranges::find(votes_, material, &Vote::material);
  if (known != votes_.end()) {
    known->share += 1;
  } else if (!votes_.push_back({material, 1})) {
    *std::ranges::min_element(votes_, {}, &Vote::share) = {material, 1};
  }
}

/// The past counts for much while nothing changes. It is let go as the origin moves, and when the new probe differs
/// by more than chance, as when a door opens.
float DecayMeter::blend_weight(Vec3 origin) const {
  const auto paths = static_cast<float>(paths_done_);
  const float spread = std::sqrt(std::max(probe_.late_energy_squared / paths - squared(probe_.late_energy / paths),
                                          mean_.late_energy_squared - squared(mean_.late_energy)) /
                                     paths +
                                 1e-4F);
  const float surprise = std::abs(probe_.late_energy / paths - mean_.late_energy) / spread;
  const float change = 0.4F * distance(origin, last_origin_) + std::clamp(0.25F * (surprise - 3), 0.0F, 0.6F);
  return std::min(std::max(paths / (weight_ + paths), 0.03F) + change, 1.0F);
}

void DecayMeter::finish_probe(Vec3 origin) {
  const auto paths = static_cast<float>(paths_done_);
  const float share = has_figures() ? blend_weight(origin) : 1;
  for (float Tally::* sum :
       {&Tally::first_hits, &Tally::hits, &Tally::metres, &Tally::late_energy, &Tally::late_energy_squared}) {
    glide(mean_.*sum, probe_.*sum / paths, share);
  }
  mean_.curve[0] = all_bands(1);
  for (std::size_t mark = 1; mark <= decay_marks; ++mark) {
    for (std::size_t band = 0; band < band_count; ++band) {
      mean_.curve[mark][band] =
          std::lerp(mean_.curve[mark][band], probe_.curve[mark][band] / paths + 1e-20F, curve_is_known_ ? share : 1);
    }
  }
  weight_ = paths / share;
  last_origin_ = origin;
  probe_ = {};
  paths_done_ = 0;
  // Where a few long-lived rays set the decay, even their mean is restless, so the result is smoothed once more.
  const RoomTail before = figures_.tail;
  work_out_figures();
  for (std::size_t band = 0; band < band_count && before.wet > 0; ++band) {
    figures_.tail.rt60[band] = std::lerp(before.rt60[band], figures_.tail.rt60[band], std::min(3 * share, 1.0F));
  }
  for (Vote& vote : votes_) vote.share = vote.share * 0.7F + 1e-6F;

  const float wanted = std::max(figures_.size, 0.2F) * free_paths_per_mark;
  curve_is_known_ = wanted < 1.5F * metres_per_mark_ && metres_per_mark_ < 1.5F * wanted;
  if (!curve_is_known_) metres_per_mark_ = wanted;
}

void DecayMeter::work_out_figures() {
  figures_ = {.enclosure = mean_.first_hits, .size = mean_.hits > 0 ? mean_.metres / mean_.hits : 0};
  if (mean_.first_hits > 0.01F && !votes_.empty())
    figures_.material = std::ranges::max(votes_, {}, &Vote::share).material;
  // A room that swallows everything at 1 kHz may still ring a little lower down, so being shut in is enough.
  if (mean_.hits - mean_.first_hits < 0.05F) return;
  figures_.tail = {.rt60 = decay_times(mean_.curve, metres_per_mark_),
                   .wet = held_down_wet(mean_.late_energy, figures_.size, figures_.enclosure),
                   .pre_delay = std::min(figures_.size / speed_of_sound, 0.1F)};
}

}  // namespace knell::acoustics
