#include "physics/strikes.hpp"

#include <algorithm>
#include <cmath>

namespace knell::physics {
namespace {

constexpr float crowd_seconds = 0.25F, masking_seconds = 0.12F;
// Up to the first count every hit is heard. At the second, only one that stands out from those before it.
constexpr float sparse_crowd = 10, dense_crowd = 30;
constexpr float widest_scatter_seconds = 0.03F;
constexpr float each_material_gain = 0.7F;  // Two materials together have the power of one.

}  // namespace

StrikeChooser::StrikeChooser(std::uint64_t seed) : random_(seed) {
  recent_.reserve(8 * most_impacts);
  strikes_.reserve(most_impacts + most_breaks);
}

std::span<const Strike> StrikeChooser::choose(std::span<const Touch> hits, std::span<const Touch> breaks, int budget,
                                              float pair_gap, double seconds) {
  pass_time(seconds, pair_gap);
  strikes_.clear();
  for (const Touch& broken : breaks) strikes_.push_back({CueKind::breakage, broken, broken.gain});
  // Hits that all began on the update's beat would buzz at the frame rate, so all but a lone one are scattered.
  const float scatter = std::min(static_cast<float>(seconds), widest_scatter_seconds);
  const float crowd_before = crowd_;
  int played = 0;
  for (const Touch& hit : hits) {
    if (played == budget) break;
    if (is_held_back(hit)) continue;
    add_hit(hit, played == 0 && crowd_before < 2 ? 0 : scatter * random_.uniform());
    ++played;
  }
  crowd_ += static_cast<float>(played);
  return strikes_;
}

void StrikeChooser::pass_time(double seconds, float pair_gap) {
  for (RecentHit& hit : recent_) hit.age += seconds;
  std::erase_if(recent_, [&](const RecentHit& hit) { return hit.age >= pair_gap; });
  const auto die_away = [&](float& value, float time_constant) {
    value = value > 1e-9F ? value * std::exp(static_cast<float>(-seconds) / time_constant) : 0;
  };
  die_away(crowd_, crowd_seconds);
  die_away(loudest_, masking_seconds);
}

bool StrikeChooser::is_held_back(const Touch& hit) const {
  const float masking = (crowd_ - sparse_crowd) / (dense_crowd - sparse_crowd);
  return hit.heard < loudest_ * masking || std::ranges::find(recent_, hit.key, &RecentHit::pair) != recent_.end();
}

void StrikeChooser::add_hit(const Touch& hit, float delay) {
  if (hit.key != BodyPair{}) recent_.push_back({.pair = hit.key});
  loudest_ = std::max(loudest_, hit.heard);
  // Many hits at once are each turned down, so that a pile does not drive the limiter.
  const float gain = hit.gain * each_material_gain / std::sqrt(std::max(crowd_ / sparse_crowd, 1.0F));
  strikes_.push_back({CueKind::impact, hit, gain, delay});
}

}  // namespace knell::physics
