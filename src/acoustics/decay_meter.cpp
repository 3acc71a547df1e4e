#include "acoustics/decay_meter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "acoustics/vectors.hpp"

namespace knell::acoustics {
namespace {

constexpr float free_paths_per_mark = 0.75F;
constexpr float most_probes_remembered = 40;

float mean_free_path(const DecayTally& tally) { return tally.hits > 0 ? tally.metres / tally.hits : 0; }

/// Outdoors the curve is drawn out by rays that skim far over the ground and never come back. So the decay is held to
/// twice what Eyring's formula gives with the sky as the only absorber.
float longest_decay_under_sky(const DecayTally& tally) {
  const float again = tally.hits - tally.first_hits;
  const float bounces = std::log(1e6F) / std::log1p(tally.escapes / again + 1e-9F);
  return 2 * bounces * tally.metres / tally.hits / speed_of_sound;
}

}  // namespace

bool DecayMeter::step(RayCaster& rays, Random& random, Vec3 origin, const Doorways& doorways) {
  const auto start = [&] { probe_.start(origin, doorways, metres_per_mark_, walkers_, random); };
  if (!probe_.is_running()) start();
  if (probe_.step(rays, random)) {
    // The first probe starts again as soon as it knows that its marks do not suit the room.
    if (!is_sized_ && probe_.has_sized_room()) {
      is_sized_ = true;
      if (space_marks_for(mean_free_path(probe_.tally()))) start();
    }
    return false;
  }
  const float share = blend_share(probe_.origin(), doorways);
  blend(share);
  count_votes(share);
  work_out_figures(share);
  is_sized_ = true;
  doubt_ /= 2;
  if (space_marks_for(figures_.size)) curve_weight_ = 0;
  return true;
}

bool DecayMeter::space_marks_for(float size) {
  const float wanted = std::max(size, 0.2F) * free_paths_per_mark;
  if (wanted <= 1.5F * metres_per_mark_ && metres_per_mark_ <= 1.5F * wanted) return false;
  metres_per_mark_ = wanted;
  return true;
}

void DecayMeter::settle(RayCaster& rays, Random& random, Vec3 origin, const Doorways& doorways, int probes) {
  *this = {};
  for (int done = 0; done < probes;) done += step(rays, random, origin, doorways) ? 1 : 0;
  work_out_figures(1);
}

void DecayMeter::sketch(RayCaster& rays, Random& random, Vec3 origin, const Doorways& doorways) {
  *this = {};
  walkers_ = DecayProbe::most_walkers * 2 / 3;
  for (bool is_done = false; !is_done;) is_done = step(rays, random, origin, doorways);
  walkers_ = DecayProbe::most_walkers;
  weight_ = 0;
}

bool DecayMeter::doubt(float share) {
  doubt_ += share;
  if (doubt_ < 0.15F) return false;
  const RoomFigures meanwhile = figures_;
  *this = {};
  figures_ = meanwhile;
  return true;
}

/// The past counts for much while nothing changes. It is let go as the origin moves, and when probes keep differing
/// from it by more than chance, as when a door opens.
float DecayMeter::blend_share(Vec3 origin, const Doorways& doorways) {
  const bool went_through_door = leaves_room(doorways, last_origin_, origin);
  const float moved = distance(std::exchange(last_origin_, origin), origin);
  if (weight_ == 0) return 1;
  const float surprise = probe_.tally().late_energy - mean_.late_energy;
  const float usual = std::sqrt(variance_) + 0.02F * mean_.late_energy + 0.01F;
  const bool knows_the_usual = weight_ > 3;
  const float deviations = std::clamp(surprise / usual, -3.0F, 3.0F);
  glide(drift_, knows_the_usual ? deviations : 0, 0.3F);
  glide(variance_, squared(knows_the_usual ? deviations * usual : surprise),
        std::max(1 / weight_, 0.05F) * (knows_the_usual ? 0.5F : 1));
  const float upheaval = went_through_door ? 0.5F : std::clamp(std::abs(drift_) - 1.2F, 0.0F, 0.5F);
  // The least trace of a longer decay would outlast a shorter one, so a new room's curve starts afresh.
  if (upheaval > 0.3F) curve_weight_ = 0;
  agrees_ = upheaval == 0 && std::abs(surprise) < 0.15F * mean_.late_energy + 0.01F && moved > 0;
  const float change = 0.4F * moved + upheaval;
  return std::min(1 / std::min(weight_ + 1, most_probes_remembered) + change, 1.0F);
}

void DecayMeter::blend(float share) {
  const DecayTally& probe = probe_.tally();
  for (float DecayTally::* part : {&DecayTally::first_hits, &DecayTally::hits, &DecayTally::metres,
                                   &DecayTally::escapes, &DecayTally::late_energy}) {
    glide(mean_.*part, probe.*part, share);
  }
  weight_ = 1 / share;
  curve_weight_ = std::min(curve_weight_ + 1, weight_);
  const float curve_share = 1 / curve_weight_;
  for (std::size_t mark = 0; mark <= decay_marks; ++mark) {
    for (std::size_t band = 0; band < band_count; ++band) {
      float& mean = mean_.curve[mark][band];
      mean = mean * (1 - curve_share) + probe.curve[mark][band] * curve_share + 1e-20F;
    }
  }
}

void DecayMeter::count_votes(float share) {
  for (Vote& vote : votes_) glide(vote.share, 0, share);
  for (const Material material : probe_.first_materials()) {
    const auto known = std::ranges::find(votes_, material, &Vote::material);
    if (known != votes_.end()) {
      known->share += share;
    } else if (!votes_.push_back({material, share})) {
      *std::ranges::min_element(votes_, {}, &Vote::share) = {material, share};
    }
  }
}

void DecayMeter::work_out_figures(float share) {
  const Bands before = figures_.rt60;
  figures_ = {.enclosure = mean_.first_hits, .size = mean_free_path(mean_)};
  if (mean_.first_hits > 0.01F && !votes_.empty()) {
    figures_.material = std::ranges::max(votes_, {}, &Vote::share).material;
  }
  // In a field nothing bounces twice.
  if (mean_.hits - mean_.first_hits < 0.05F) return;
  figures_.rt60 = decay_times(mean_.curve, metres_per_mark_);
  for (float& seconds : figures_.rt60) seconds = std::min(seconds, longest_decay_under_sky(mean_));
  // Where a few long-lived rays set the decay, even their mean is restless, so the result is smoothed once more.
  for (std::size_t band = 0; band < band_count && before[band] > 0; ++band) {
    figures_.rt60[band] = std::lerp(before[band], figures_.rt60[band], std::min(3 * share, 1.0F));
  }
}

}  // namespace knell::acoustics
