#include "dsp/two_pole.hpp"

#include <cmath>
#include <numbers>

namespace knell::dsp {

TwoPoleSweep::TwoPoleSweep(Slope cutoff, Slope wet) {
  const float first = std::tan(std::numbers::pi_v<float> * cutoff.from);
  const float last = std::tan(std::numbers::pi_v<float> * cutoff.to);
  for (std::size_t i = 0; i < quantum; ++i) {
    const float share = static_cast<float>(i) / quantum;
    const float g = first + (last - first) * share;
    frames_[i] = {g, 1 / (1 + g * (g + std::numbers::sqrt2_v<float>)), wet.from + (wet.to - wet.from) * share};
  }
}

void TwoPoleSweep::process(float* samples, State& state) const {
  State now = state;
  for (std::size_t i = 0; i < quantum; ++i) {
    const auto [g, norm, wet] = frames_[i];
    const float band = norm * now.band + norm * g * (samples[i] - now.low);
    const float low = now.low + g * band;
    now = {2 * band - now.band, 2 * low - now.low};
    samples[i] += (low - samples[i]) * wet;
  }
  state = now;
}

}  // namespace knell::dsp
