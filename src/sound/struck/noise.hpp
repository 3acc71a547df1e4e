#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sound/struck/struck_kernels.hpp"

// Every length here is a whole number of quanta.
namespace knell::struck {

/// White noise, smooth or in grains, that keeps the share `kept` of its level at each sample.
std::vector<float> grainy_noise(std::size_t frames, float grains_per_second, float kept, int rate, std::uint64_t seed);
/// Two one-pole low-passes, and a high-pass far below them that takes out rumble which would only use up headroom.
struck_kernels::BandPass noise_filter(float corner_hz, int rate);
/// What makes the sum of the samples' squares `energy`. 0 for silence.
float gain_for_energy(std::span<const float> samples, float energy);

}  // namespace knell::struck
