#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include "knell/random.hpp"

namespace knell::struck {

/// White noise, smooth or in grains: bursts of uneven height at random times.
class GrainyNoise {
 public:
  GrainyNoise(float grains_per_second, int rate, std::uint64_t seed)
      : random_(seed),
        chance_(grains_per_second / static_cast<float>(rate)),
        kept_(std::exp(-4 * chance_)) {}  // A grain has mostly gone when the next one comes.

  float next() {
    if (chance_ > 0 && random_.chance(chance_)) {
      const float height = random_.uniform(0.3F, 1);
      grain_ = height * height;
    }
    grain_ = between_grains + (grain_ - between_grains) * kept_;
    return grain_ * random_.uniform(-1, 1);
  }

 private:
  static constexpr float between_grains = 0.04F;
  Random random_;
  float chance_, kept_, grain_ = 1;
};

/// Two one-pole low-passes, and a high-pass far below them that takes out rumble which would only use up headroom.
class NoiseFilter {
 public:
  NoiseFilter(float corner_hz, int rate)
      : step_(step_for(corner_hz, rate)), rumble_step_(step_for(std::max(corner_hz / 16, 25.0F), rate)) {}

  float operator()(float sample) {
    first_ += step_ * (sample - first_);
    second_ += step_ * (first_ - second_);
    rumble_ += rumble_step_ * (second_ - rumble_);
    return second_ - rumble_;
  }

 private:
  static float step_for(float hz, int rate) {
    return 1 - std::exp(-2 * std::numbers::pi_v<float> * hz / static_cast<float>(rate));
  }
  float step_, rumble_step_, first_ = 0, second_ = 0, rumble_ = 0;
};

inline float energy_of(std::span<const float> samples) {
  return static_cast<float>(std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0));
}

/// Adds `from` to the start of `to`, at the gain that gives it this energy.
inline void add_with_energy(std::span<const float> from, float energy, std::span<float> to) {
  const float own_energy = energy_of(from);
  if (own_energy <= 0) return;
  const float gain = std::sqrt(energy / own_energy);
  for (std::size_t frame = 0; frame < from.size(); ++frame) to[frame] += gain * from[frame];
}

}  // namespace knell::struck
