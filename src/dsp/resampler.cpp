#include "dsp/resampler.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "dsp/resample_kernels.hpp"

namespace knell::dsp {
namespace {

constexpr double first_filtered_step = 7.0 / 6;
constexpr int half_band_reach = 9;  // Frames to either side.

double bessel_i0(double x) {
  double sum = 1, term = 1;
  for (int k = 1; k < 24; ++k) sum += term *= x * x / (4 * k * k);
  return sum;
}

/// A Kaiser-windowed sinc from its centre tap outward, with unit gain. `cutoff` is a share of the rate.
std::vector<float> kaiser_low_pass(double cutoff, int reach) {
  constexpr double beta = 6;  // About 63 dB of rejection.
  std::vector<double> taps{2 * cutoff * bessel_i0(beta)};
  for (int k = 1; k <= reach; ++k) {
    const double edge = k / (reach + 0.5), angle = std::numbers::pi * k;
    taps.push_back(std::sin(2 * cutoff * angle) / angle * bessel_i0(beta * std::sqrt(1 - edge * edge)));
  }
  const double sum = 2 * std::accumulate(taps.begin(), taps.end(), 0.0) - taps[0];
  std::vector<float> scaled(taps.size());
  std::ranges::transform(taps, scaled.begin(), [&](double tap) { return static_cast<float>(tap / sum); });
  return scaled;
}

}  // namespace

Cursor Cursor::at(double frames) {
  const double whole = std::floor(frames);
  return {static_cast<std::int64_t>(whole), static_cast<std::uint32_t>((frames - whole) * 0x1p32)};
}

Resampler::Resampler()
    : even_(longest_span / 2 + 2 * overrun), odd_(even_.size()), halved_(even_.size()), filtered_(8 * quantum) {
  for (int i = 0; i < low_pass_count; ++i) {
    // For the highest step of its method: flat to 15 kHz and shut from 28 kHz, in a 48 kHz output.
    const double step = first_filtered_step * std::exp2((i + 1.0) / methods_per_octave);
    low_passes_[i] = kaiser_low_pass(0.45 / step, static_cast<int>(std::ceil(6.5 * step)));
  }
  const auto taps = kaiser_low_pass(0.25, half_band_reach);
  for (int k = 1; k <= half_band_reach; k += 2) half_band_.push_back(taps[k]);
}

Resampler::Method Resampler::filtered_method_for(Step step) {
  const auto ratio = static_cast<float>(static_cast<double>(step) * (0x1p-32 / first_filtered_step));
  return 1 + static_cast<int>(std::log2(ratio) * methods_per_octave);
}

Resampler::Plan Resampler::plan_of(const Job& job) const {
  const int halvings = std::max(0, job.method - low_pass_count + methods_per_octave - 1) / methods_per_octave;
  // Halved frames sit on multiples of 2^halvings, so every quantum sees the same ones.
  const auto within = static_cast<std::uint64_t>(job.cursor.frame & ((std::int64_t{1} << halvings) - 1));
  const Cursor cursor{job.cursor.frame >> halvings,
                      static_cast<std::uint32_t>(((within << 32U) | job.cursor.fraction) >> halvings)};
  return {halvings,
          low_passes_[job.method - 1 - halvings * methods_per_octave],
          {cursor, job.step >> halvings, unfiltered, job.long_taps}};
}

Resampler::Span Resampler::filtered_span(const Job& job) const {
  const Plan plan = plan_of(job);
  const Span inner = interpolated_span(plan.rest);
  const std::size_t reach = plan.low_pass.size() - 1;
  Span span{inner.first - static_cast<std::int64_t>(reach), inner.count + 2 * reach};
  for (int i = 0; i < plan.halvings; ++i) span = {2 * span.first - half_band_reach, 2 * (span.count + half_band_reach)};
  return span;
}

const float* Resampler::run(const Job& job, const float* source, Block& out) {
  if (job.method == copy) return source;
  Job rest = job;
  if (job.method != unfiltered) {
    const Plan plan = plan_of(job);
    std::size_t count = filtered_span(job).count;
    for (int i = 0; i < plan.halvings; ++i, source = halved_.data()) {
      split_even_and_odd(source, even_.data(), odd_.data(), count / 2);
      count = count / 2 - half_band_reach;
      const std::size_t centre = half_band_reach / 2;
      symmetric_filter(0.5F, &odd_[centre], half_band_, &even_[centre], &even_[centre + 1], halved_.data(), count);
    }
    const auto sides = std::span{plan.low_pass}.subspan(1);
    const float* middle = source + sides.size();
    symmetric_filter(plan.low_pass[0], middle, sides, middle - 1, middle + 1, filtered_.data(),
                     count - 2 * sides.size());
    source = filtered_.data();
    rest = plan.rest;
  }
  const float* at_cursor = source + (rest.cursor.frame - interpolated_span(rest).first);
  interpolate_quantum(at_cursor, rest.cursor.fraction, rest.step, rest.long_taps, out.data());
  return out.data();
}

}  // namespace knell::dsp
