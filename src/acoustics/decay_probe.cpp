#include "acoustics/decay_probe.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "acoustics/vectors.hpp"

namespace knell::acoustics {
namespace {

/// A ray that is caught in a crack falls behind, rather than use up the budget.
constexpr int most_bounces_a_stage = 24;
constexpr float spent_energy = 1e-8F;

}  // namespace

void DecayProbe::start(Vec3 origin, const Doorways& doorways, float metres_per_mark, std::size_t walkers,
                       Random& random) {
  walker_count_ = static_cast<float>(walkers);
  origin_ = origin;
  doorways_ = doorways;
  metres_per_mark_ = metres_per_mark;
  tally_ = {};
  tally_.curve[0] = all_bands(1);
  first_materials_.clear();
  walkers_.clear();
  current_ = 0;
  stage_bounces_ = 0;
  stage_end_ = marks_per_stage;
  // A Fibonacci spiral covers the sphere evenly. It is turned for each probe, so that narrow gaps are met in time.
  const float turn = random.uniform();
  for (float index = 0; walkers_.size() < walkers; index += 1) {
    const float height = 1 - 2 * std::min((index + random.uniform()) / walker_count_, 1.0F);
    const float angle = 2 * half_turn * (turn + index * golden_share), radius = std::sqrt(1 - squared(height));
    walkers_.push_back(
        {origin, {radius * std::cos(angle), height, radius * std::sin(angle)}, all_bands(1.0F / walker_count_)});
  }
}

bool DecayProbe::step(RayCaster& rays, Random& random) {
  advance(walkers_[current_], rays, random);
  ++stage_bounces_;
  while (is_running() && (walkers_[current_].mark > stage_end_ || stage_bounces_ == most_bounces_a_stage)) {
    stage_bounces_ = 0;
    if (++current_ < walkers_.size()) continue;
    current_ = 0;
    resample(random);
    stage_end_ += marks_per_stage;
  }
  return is_running();
}

void DecayProbe::count_first_hit(const RayHit& hit) {
  first_materials_.push_back(hit.material);
  tally_.first_hits = static_cast<float>(first_materials_.size()) / walker_count_;
}

void DecayProbe::count_hit(Walker& walker, const RayHit& hit, const Surface& surface) {
  walker.travelled += hit.distance;
  for (; walker.mark <= decay_marks && static_cast<float>(walker.mark) * metres_per_mark_ <= walker.travelled;
       ++walker.mark) {
    for (std::size_t band = 0; band < band_count; ++band) tally_.curve[walker.mark][band] += walker.energy[band];
  }
  for (std::size_t band = 0; band < band_count; ++band) {
    walker.energy[band] = walker.energy[band] * surface.reflection[band] + 1e-20F;
  }
  // Resampling favours long flights, so the room's size is taken before it.
  if (stage_end_ == marks_per_stage) {
    tally_.hits += 1.0F / walker_count_;
    tally_.metres += hit.distance / walker_count_;
  }
  if (++walker.bounces > 1) {
    tally_.late_energy += walker.energy[band_1khz];
  } else {
    count_first_hit(hit);
  }
}

void DecayProbe::advance(Walker& walker, RayCaster& rays, Random& random) {
  const RayHit hit = rays.cast(walker.position, walker.direction, longest_ray);
  if (!hit) {
    if (walker.bounces > 0 && stage_end_ == marks_per_stage) tally_.escapes += 1.0F / walker_count_;
    walker.mark = decay_marks + 1;
    return;
  }
  if (leaves_room(doorways_, walker.position, walker.position + walker.direction * hit.distance)) {
    if (walker.bounces == 0) count_first_hit(hit);
    walker.mark = decay_marks + 1;
    return;
  }
  const Surface& surface = rays.surfaces()[hit.material];
  count_hit(walker, hit, surface);
  // Backing off along the ray stays in the air even in a tight corner.
  const Vec3 normal = facing(hit.normal, walker.direction);
  const float hair = 0.0002F + 2e-7F * (std::abs(walker.position.x) + std::abs(walker.position.z) + hit.distance);
  walker.position += walker.direction * std::max(hit.distance - 10 * hair, 0.0F) + normal * hair;
  const Vec3 mirrored = walker.direction - normal * (2 * dot(walker.direction, normal));
  // A random direction added to the normal follows Lambert's law.
  walker.direction =
      normalized(random.chance(surface.scattering) ? normal + random_direction(random) : mirrored, normal);
}

/// Each walker's share of the energy, summed over the bands. One that has flown on ahead is credited for that.
std::array<float, DecayProbe::most_walkers> DecayProbe::importances() const {
  const float stage_metres = static_cast<float>(stage_end_) * metres_per_mark_;
  const float fall_per_metre = -std::log(std::clamp(tally_.curve[stage_end_][band_1khz], 1e-6F, 1.0F)) / stage_metres;
  Bands totals{};
  for (const Walker& walker : walkers_) {
    for (std::size_t band = 0; band < band_count; ++band) totals[band] += walker.energy[band];
  }
  std::array<float, most_walkers> importance{};
  for (std::size_t i = 0; i < walkers_.size(); ++i) {
    for (std::size_t band = 0; band < band_count; ++band) importance[i] += walkers_[i].energy[band] / totals[band];
    importance[i] *= std::exp(std::clamp(fall_per_metre * (walkers_[i].travelled - stage_metres), 0.0F, 3.0F));
  }
  return importance;
}

void DecayProbe::resample(Random& random) {
  walkers_.erase_if([&](const Walker& walker) {
    return stage_end_ >= decay_marks || walker.mark > decay_marks || std::ranges::max(walker.energy) < spent_energy;
  });
  if (walkers_.empty()) return;
  const std::array<float, most_walkers> importance = importances();
  const float stride = std::accumulate(importance.begin(), importance.end(), 0.0F) / walker_count_;
  const auto before = std::exchange(walkers_, {});
  float next = stride * random.uniform();
  for (std::size_t i = 0; i < before.size(); ++i) {
    Walker copy = before[i];
    for (float& energy : copy.energy) energy *= stride / importance[i];
    for (next -= importance[i]; next < 0 && walkers_.push_back(copy);) next += stride;
  }
}

}  // namespace knell::acoustics
