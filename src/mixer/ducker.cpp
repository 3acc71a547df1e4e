#include "mixer/ducker.hpp"

#include <algorithm>
#include <cmath>

namespace knell {

void Ducker::advance(const MixPlan& plan, std::span<const BusMixer> buses, int rate) {
  constexpr float full_depth_over_db = 20;
  constexpr float hold_seconds = 0.05F;  // Bridges the dips within a word.
  const float seconds = static_cast<float>(dsp::quantum) / static_cast<float>(rate);

  if (plan.duckings.empty()) return;
  for (dsp::Slope& gain : gains_) gain = {gain.to, 1};
  for (std::size_t i = 0; i < plan.duckings.size(); ++i) {
    const DuckingPlan& ducking = plan.duckings[i];
    Duck& duck = ducks_[i];
    // The master's volume is left out, since it turns both buses down alike.
    float level = std::sqrt(buses[ducking.by].latest_power());
    for (std::size_t bus = plan.buses[ducking.by].parent; bus != 0; bus = plan.buses[bus].parent)
      level *= buses[bus].latest_gain();
    const float share = std::clamp((db_from_gain(level) - ducking.threshold_db) / full_depth_over_db, 0.0F, 1.0F);
    duck.hold -= seconds;
    if (share >= duck.share || duck.hold <= 0) {
      duck.share = share;
      duck.hold = hold_seconds;
    }

    const float before = depth_db(i);
    // The floor on the range lets a ducking that has been removed come back up.
    const float range = std::max(ducking.depth_db, ducking.depth_db < before ? 24.0F : 0.0F);
    const float down = range * seconds / std::max(ducking.attack, shortest_glide);
    const float up = range * seconds / std::max(ducking.release, shortest_glide);
    const float db = std::clamp(duck.share * ducking.depth_db, before - up, before + down);
    duck.db.store(db, std::memory_order_relaxed);
    if (db > 0) gains_[ducking.bus].to *= gain_from_db(-db);
  }
}

}  // namespace knell
