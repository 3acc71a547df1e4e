#include "mixer/ducker.hpp"

#include <algorithm>

namespace knell {

void Ducker::advance(std::span<const DuckingPlan> duckings, std::span<const Bus> buses, int rate) {
  constexpr float sounding = 0.002F;     // A peak of -54 dB.
  constexpr float hold_seconds = 0.05F;  // Bridges the dips within a word.
  const float seconds = static_cast<float>(dsp::quantum) / static_cast<float>(rate);

  if (duckings.empty()) return;
  for (dsp::Slope& gain : gains_) gain = {gain.to, 1};
  for (std::size_t i = 0; i < duckings.size(); ++i) {
    const DuckingPlan& plan = duckings[i];
    Duck& duck = ducks_[i];
    duck.hold = buses[plan.by].latest_peak() > sounding ? hold_seconds : std::max(0.0F, duck.hold - seconds);
    const float wanted = duck.hold > 0 ? plan.depth_db : 0;
    // The floor on the range lets a ducking that has been removed come back up.
    const float range = std::max(plan.depth_db, plan.depth_db < duck.db ? 24.0F : 0.0F);
    const float down = range * seconds / std::max(plan.attack, shortest_glide);
    const float up = range * seconds / std::max(plan.release, shortest_glide);
    duck.db = std::clamp(wanted, duck.db - up, duck.db + down);
    if (duck.db > 0) gains_[plan.bus].to *= gain_from_db(-duck.db);
  }
}

}  // namespace knell
