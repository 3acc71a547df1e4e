#include "sound/struck/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace knell::struck {

std::vector<float> grainy_noise(std::size_t frames, float grains_per_second, float kept, int rate, std::uint64_t seed) {
  Random random(seed);
  std::vector<float> noise(frames + dsp::overrun);
  struck_kernels::fill_grains(grains_per_second / static_cast<float>(rate), random, std::span(noise).first(frames));
  noise.resize(frames);
  struck_kernels::apply_noise(static_cast<std::uint32_t>(random.next()), kept, noise);
  return noise;
}

struck_kernels::BandPass noise_filter(float corner_hz, int rate) {
  const auto pole_at = [&](float hz) {
    return std::exp(-2 * std::numbers::pi_v<float> * hz / static_cast<float>(rate));
  };
  return {pole_at(corner_hz), pole_at(std::max(corner_hz / 16, 25.0F))};
}

float gain_for_energy(std::span<const float> samples, float energy) {
  const float own_energy = struck_kernels::dot(samples, samples);
  return own_energy > 0 ? std::sqrt(energy) / std::sqrt(own_energy) : 0;
}

}  // namespace knell::struck
