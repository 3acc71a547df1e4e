#include "dsp/oversampler.hpp"

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "dsp/interpolator_taps.hpp"

namespace knell::dsp {
namespace {

/// The four taps' mean gain on a tone, whose frequency is a share of the rate.
double gain_of_four_taps(double frequency) {
  constexpr int fractions = 8;
  double sum = 0;
  for (int i = 0; i < fractions; ++i) {
    const double u = (2 * i + 1.0) / fractions - 1;
    for (int pair = 0; pair < 2; ++pair) {
      const auto& w = FourTaps::weights;
      // The tap before the position mirrors this one, so it adds as much.
      const double tap = w[0][pair] + u * (w[1][pair] + u * (w[2][pair] + u * w[3][pair]));
      sum += 2 * tap * std::cos(2 * std::numbers::pi * frequency * (pair + 0.5 - u / 2));
    }
  }
  return sum / (fractions * 32768.0);
}

/// A Kaiser-windowed low-pass whose passband is the inverse of that gain, times `gain`.
void design_boosted_low_pass(double cutoff, double gain, std::span<float> taps) {
  constexpr int slices = 256;
  std::vector<double> sums(taps.size());
  for (int slice = 0; slice < slices; ++slice) {
    const double frequency = cutoff * (slice + 0.5) / slices,
                 twice_cos = 2 * std::cos(2 * std::numbers::pi * frequency);
    // Each tap's cosine follows from the two before it.
    double now = 2 * cutoff / slices * gain / gain_of_four_taps(frequency), before = now * twice_cos / 2;
    for (double& sum : sums) {
      sum += now;
      before = std::exchange(now, twice_cos * now - before);
    }
  }
  for (std::size_t k = 0; k < taps.size(); ++k)
    taps[k] = static_cast<float>(sums[k] * kaiser_window(static_cast<double>(k) / static_cast<double>(taps.size())));
  // The even taps and the odd ones each get half the gain at 0 Hz exactly, which keeps low tones true and imageless.
  for (const std::size_t first : {0, 1}) {
    double sum = 0;
    for (std::size_t k = first; k < taps.size(); k += 2) sum += k == 0 ? taps[k] : 2.0 * taps[k];
    for (std::size_t k = first; k < taps.size(); k += 2)
      taps[k] *= static_cast<float>(gain / 2 / gain_of_four_taps(0) / sum);
  }
}

}  // namespace

// Each falls from flat to shut over 0.045 of its rate.
Oversampler::Oversampler() {
  design_boosted_low_pass(0.25, 2, doubling_);
  design_boosted_low_pass(0.229, 1, dulling_);
}

}  // namespace knell::dsp
