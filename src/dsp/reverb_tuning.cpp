#include "dsp/reverb_tuning.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "dsp/block.hpp"

namespace knell::dsp {
namespace {

bool is_prime(std::size_t number) {
  for (std::size_t divisor = 2; divisor * divisor <= number; ++divisor)
    if (number % divisor == 0) return false;
  return true;
}

/// Distinct primes, spread evenly in ratio, so that few of their echoes coincide.
template <std::size_t Count>
std::array<std::size_t, Count> prime_lengths(double shortest, double longest, std::size_t at_least) {
  std::array<std::size_t, Count> lengths{};
  for (std::size_t i = 0; i < Count; ++i) {
    const double wanted = shortest * std::pow(longest / shortest, static_cast<double>(i) / (Count - 1));
    std::size_t length = std::max(at_least, static_cast<std::size_t>(wanted));
    while (!is_prime(length)) ++length;
    lengths[i] = length;
    at_least = length + 1;
  }
  return lengths;
}

float warped_frequency(float hz, int rate) {
  return std::tan(std::numbers::pi_v<float> * std::min(hz / static_cast<float>(rate), 0.47F));
}

/// Solves the normal equations, whose right-hand side is the last column. They need no pivoting.
template <std::size_t Size>
std::array<float, Size> solve_normal_equations(std::array<std::array<double, Size + 1>, Size> rows) {
  for (std::size_t pivot = 0; pivot < Size; ++pivot) {
    for (std::size_t row = 0; row < Size; ++row) {
      const double factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
      for (std::size_t column = pivot; column <= Size; ++column) rows[row][column] -= factor * rows[pivot][column];
    }
  }
  std::array<float, Size> solution{};
  for (std::size_t i = 0; i < Size; ++i) solution[i] = static_cast<float>(rows[i][Size] / rows[i][i]);
  return solution;
}

/// The loss in decibels a second at a band's centre that gives the whole octave its decay time. Where decay times
/// slope, the octave's slower edge outlasts the rest, by a share that grows with the square of the slope.
double loss_at_centre(const Bands& rt60, std::size_t band) {
  const std::size_t below = band == 0 ? 0 : band - 1, above = std::min(band + 1, band_count - 1);
  const double slope = std::log2(rt60[below] / rt60[above]) / static_cast<double>(above - below);
  return 60 / rt60[band] * (1 + std::min(0.2 * slope * slope, 0.2));
}

float gain_after_loss(float loss_db) { return std::exp(loss_db * (-std::numbers::ln10_v<float> / 20)); }

}  // namespace

std::array<std::size_t, reverb_lines> reverb_line_lengths(int rate) {
  // Half a second in all, which is half a mode to each hertz: enough for a long tail not to ring like metal.
  return prime_lengths<reverb_lines>(0.007 * rate, 0.074 * rate, quantum);
}

std::array<std::size_t, reverb_diffusers> reverb_diffuser_lengths(int rate) {
  return prime_lengths<reverb_diffusers>(0.0008 * rate, 0.0041 * rate, overrun);
}

ReverbTuner::ReverbTuner(int rate) : rate_(rate), lengths_(reverb_line_lengths(rate)) {
  constexpr std::array<float, reverb_shelves> corners_hz{180, 450, 1100, 2700, 6400};
  // At a low rate the top corners would lie past half of it.
  for (std::size_t i = 0; i < reverb_shelves; ++i) corners_[i] = std::min(warped_frequency(corners_hz[i], rate), 0.5F);
  for (std::size_t i = 0; i < band_count; ++i) points_[i + 1] = warped_frequency(band_centres_hz[i], rate);
  points_.front() = warped_frequency(40, rate);
  points_.back() = warped_frequency(15000, rate);
}

ReverbTuner::Losses ReverbTuner::fit(const Bands& rt60) const {
  constexpr std::size_t unknowns = reverb_shelves + 1;
  constexpr std::array<double, points> importance{0.1, 0.5, 0.7, 1, 1, 1, 1, 0.7, 0.1};
  std::array<double, points> wanted{};
  for (std::size_t band = 0; band < band_count; ++band) wanted[band + 1] = loss_at_centre(rt60, band);
  wanted.front() = wanted[1];
  // Above the bands, air takes ever more.
  wanted.back() = wanted[band_count] + std::max(0.0, wanted[band_count] - wanted[band_count - 1]) * 1.5;

  std::array<std::array<double, unknowns + 1>, unknowns> normal{};
  for (std::size_t point = 0; point < points; ++point) {
    std::array<double, unknowns + 1> row{1};
    for (std::size_t i = 0; i < reverb_shelves; ++i) {
      const double ratio = points_[point] / corners_[i];
      row[i + 1] = 1 / (1 + ratio * ratio);
    }
    row.back() = wanted[point];
    const double weight = importance[point] / (wanted[point] * wanted[point]);  // The error that counts is relative.
    for (std::size_t i = 0; i < unknowns; ++i)
      for (std::size_t j = 0; j <= unknowns; ++j) normal[i][j] += weight * row[i] * row[j];
  }
  // Keeps neighbouring shelves from fighting with large opposite gains, where their decibels stop adding up.
  for (std::size_t i = 1; i < unknowns; ++i) normal[i][i] += 1e-4 * normal[i][i] + 2e-8;
  return solve_normal_equations<unknowns>(normal);
}

void ReverbTuner::tune_line(std::size_t line, const Losses& losses, float least_loss, ReverbTuning& tuning) const {
  const float seconds = seconds_of(line);
  float first_taps = 1;  // Each shelf starts with a tap of 1, and leaves its true one to the line's gain.
  std::array<float, points + 2> power{};  // At each point, then at 0 Hz and at half the rate.
  power.fill(1);
  for (std::size_t i = 0; i < reverb_shelves; ++i) {
    const float low_gain = gain_after_loss(std::clamp(losses[i + 1] * seconds, -24.0F, 24.0F));
    const float pole_at = corners_[i] / std::sqrt(low_gain), zero_at = pole_at * low_gain;
    tuning.shelves[i].pole[line] = (1 - pole_at) / (1 + pole_at);
    tuning.shelves[i].feed[line] = 2 * (zero_at - pole_at) / ((1 + pole_at) * (1 + zero_at));
    first_taps *= (1 + zero_at) / (1 + pole_at);
    for (std::size_t point = 0; point < points; ++point) {
      const float squared = points_[point] * points_[point];
      power[point] *= (squared + zero_at * zero_at) / (squared + pole_at * pole_at);
    }
    power[points] *= low_gain * low_gain;
  }
  // Whatever the fit did, nothing may ring much longer than the slowest band.
  const float stable = gain_after_loss(0.8F * least_loss * seconds) / std::sqrt(std::ranges::max(power));
  tuning.gain[line] = first_taps * std::min(gain_after_loss(losses[0] * seconds), stable);
}

Bands ReverbTuner::levels(const Bands& rt60) const {
  const Losses losses = fit(rt60);
  Bands levels{};
  for (std::size_t band = 0; band < band_count; ++band) {
    // By the loss that the shelves give it, which is not the one asked for where neighbours are far apart.
    float loss = losses[0];
    for (std::size_t i = 0; i < reverb_shelves; ++i)
      loss += losses[i + 1] / (1 + points_[band + 1] * points_[band + 1] / (corners_[i] * corners_[i]));
    loss = std::clamp(loss, 0.8F * 60 / std::ranges::max(rt60), 60 / rt60[band] * 1.25F);
    float kept = 0;  // The share of the energy that survives a pass through the lines.
    for (std::size_t i = 0; i < reverb_lines; ++i) kept += gain_after_loss(2 * loss * seconds_of(i));
    levels[band] = std::sqrt(kept / (reverb_lines - kept));
  }
  return levels;
}

ReverbTuning ReverbTuner::tune(const Bands& rt60) const {
  const Losses losses = fit(rt60);
  const float least_loss = 60 / std::ranges::max(rt60);
  ReverbTuning tuning;
  for (std::size_t i = 0; i < reverb_lines; ++i) tune_line(i, losses, least_loss, tuning);
  // The diffusers ring too, and must die well before the room does.
  tuning.diffusion = std::min(0.65F, gain_after_loss(60 * 0.0041F / (0.4F * std::ranges::min(rt60))));
  return tuning;
}

}  // namespace knell::dsp
