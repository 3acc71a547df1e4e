#pragma once

#include <cmath>

#include "knell/impact.hpp"

namespace knell::struck {

inline constexpr int full_rate = 48000;

/// The gain of a hit of this strength, 0 to 1. The lightest touch is still heard.
inline float gain_of_strength(float strength) { return 0.02F + 0.98F * strength * std::sqrt(strength); }

/// `synthesize_impact()` and `synthesize_footstep()` at any rate, for arguments that are within their limits.
Samples impact_at_rate(const Timbre& timbre, const ImpactParams& params, int rate);
Samples footstep_at_rate(const Timbre& ground, const FootstepParams& params, int rate);
/// The lowest rate that holds such a hit of size 1, which halves what most take in memory.
int rate_needed(const Timbre& timbre, float strength);

}  // namespace knell::struck
