#include "dsp/resampler.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace knell::dsp {
namespace {

constexpr double first_filtered_step = 7.0 / 6;

double bessel_i0(double x) {
  double sum = 1, term = 1;
  for (int k = 1; k < 24; ++k) sum += term *= x * x / (4 * k * k);
  return sum;
}

/// A Kaiser-windowed sinc from its centre tap outward, with unit gain. `cutoff` is a share of the rate, and the window
/// ends `width` frames to either side.
std::vector<float> kaiser_low_pass(double cutoff, double width) {
  std::vector<double> taps{2 * cutoff};
  for (int k = 1; k < width; ++k) {
    const double angle = std::numbers::pi * k;
    taps.push_back(std::sin(2 * cutoff * angle) / angle * kaiser_window(k / width));
  }
  const double sum = 2 * std::accumulate(taps.begin(), taps.end(), 0.0) - taps[0];
  std::vector<float> scaled(taps.size());
  std::ranges::transform(taps, scaled.begin(), [&](double tap) { return static_cast<float>(tap / sum); });
  return scaled;
}

std::vector<float> half_band_taps(std::size_t count) {
  const auto taps = kaiser_low_pass(0.25, 2 * static_cast<double>(count));
  std::vector<float> odd(count);
  for (std::size_t k = 0; k < count; ++k) odd[k] = taps[2 * k + 1];
  return odd;
}

}  // namespace

double kaiser_window(double edge) {
  constexpr double beta = 6;
  return bessel_i0(beta * std::sqrt(1 - edge * edge)) / bessel_i0(beta);
}

Cursor Cursor::at(double frames) {
  const double whole = std::floor(frames);
  return {static_cast<std::int64_t>(whole), static_cast<std::uint32_t>((frames - whole) * 0x1p32)};
}

// The last halving must keep aliases out of all that the low-pass lets by. Earlier ones have a much wider margin.
Resampler::Resampler() : sharp_half_band_(half_band_taps(7)), gentle_half_band_(half_band_taps(4)) {
  for (int i = 0; i < methods_per_octave; ++i) {
    // For the highest step of its method: flat to 15 kHz and shut from 28 kHz, in a 48 kHz output.
    const double step = first_filtered_step * std::exp2((i + 1.0) / methods_per_octave);
    low_passes_[i] = kaiser_low_pass(0.45 / step, 2 * std::ceil(3.2 * step) + 0.5);
  }
}

Resampler::Method Resampler::filtered_method_for(Step step) {
  const auto ratio = static_cast<float>(static_cast<double>(step) * (0x1p-32 / first_filtered_step));
  return 1 + static_cast<int>(std::log2(ratio) * methods_per_octave);
}

Resampler::Plan Resampler::plan_of(const Job& job) const {
  const int halvings = (job.method - 1) / methods_per_octave;
  // Halved frames sit on multiples of 2^halvings, so every quantum sees the same ones.
  const auto within = static_cast<std::uint64_t>(job.cursor.frame & ((std::int64_t{1} << halvings) - 1));
  const Cursor cursor{job.cursor.frame >> halvings,
                      static_cast<std::uint32_t>(((within << 32U) | job.cursor.fraction) >> halvings)};
  Plan plan{halvings,
            low_passes_[(job.method - 1) % methods_per_octave],
            {cursor, job.step >> halvings, unfiltered, job.long_taps},
            {}};

  const Span inner = span_of(plan.rest);
  std::size_t reach = plan.low_pass.size() - 1;
  plan.spans[0] = {inner.first - static_cast<std::int64_t>(reach), inner.count + 2 * reach};
  for (int i = 0; i < halvings; ++i) {
    reach = 2 * half_band(i).size() - 1;
    plan.spans[i + 1] = {2 * plan.spans[i].first - static_cast<std::int64_t>(reach), 2 * (plan.spans[i].count + reach)};
  }
  return plan;
}

void Resampler::run_filtered(const Plan& plan, const float* source, float* out) {
  for (int i = plan.halvings; i-- > 0; source = filtered_.data()) {
    split_even_and_odd(source, even_.data(), odd_.data(), plan.spans[i + 1].count / 2);
    const std::size_t centre = half_band(i).size() - 1;
    symmetric_filter(0.5F, &odd_[centre], half_band(i), &even_[centre], &even_[centre + 1], filtered_.data(),
                     plan.spans[i].count);
  }
  split_even_and_odd(source, even_.data(), odd_.data(), (plan.spans[0].count + 1) / 2);
  const auto sides = std::span{plan.low_pass}.subspan(1);
  symmetric_filter_of_phases(plan.low_pass[0], sides, &even_[sides.size() / 2], &odd_[sides.size() / 2],
                             filtered_.data(), plan.spans[0].count - 2 * sides.size());
  interpolate_quanta(std::array{interpolation_of(plan.rest, filtered_.data(), out)});
}

}  // namespace knell::dsp
