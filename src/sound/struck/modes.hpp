#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "knell/material.hpp"
#include "knell/random.hpp"
#include "sound/struck/struck_kernels.hpp"

namespace knell::struck {

/// Natural-log units of amplitude in 60 dB.
inline constexpr float nepers_in_60_db = 6.9077553F;

/// One decaying sine.
struct Mode {
  float hz = 0;
  float ring = 0;       ///< Seconds to fall 60 dB.
  float amplitude = 0;  ///< In the hardest hit.
  float dulling = 1;    ///< What this hit leaves of that amplitude.
  float phase = 0;
  float delay = 0;  ///< Seconds. Only a mode that rises has one.
  float rise = 0;   ///< The share by which the frequency has risen after `ring`.
};

/// A softer hit stays in contact for longer, which is a low-pass on what it excites. This is its corner, as a ratio.
inline float corner_ratio(float strength) { return 0.8F * std::exp2(4.5F * strength); }
/// The modes of one object that fit under `rate`. The seed decides them alike at every strength and rate.
std::vector<Mode> modes_of(const Timbre& timbre, float strength, float size, int rate, Random& random);
/// The sum of the squares of the mode's samples.
float energy_of(const Mode& mode, int rate);
/// The mode struck once. `out` is a whole number of quanta long.
void add_mode(const Mode& mode, int rate, std::span<float> out);
/// White noise drives it to a level in proportion to the mode's amplitude.
struck_kernels::Resonator resonator_of(const Mode& mode, int rate);

}  // namespace knell::struck
