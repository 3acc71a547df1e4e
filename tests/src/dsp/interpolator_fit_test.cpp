#include <gtest/gtest.h>

#include <Eigen/Cholesky>
#include <complex>
#include <numbers>
#include <sstream>

#include "dsp/interpolator_taps.hpp"

namespace knell::dsp {
namespace {

/// Fits the taps by least squares over tones up to `band_edge` of the source's rate. What varies with the fraction
/// is heard as images and weighs far more than the mean, which is only the frequency response.
Eigen::VectorXd fit_interpolator(int terms, int pairs, double band_edge) {
  constexpr int tones = 200, fractions = 32;
  const int unknowns = terms * pairs;
  Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(unknowns, unknowns);
  Eigen::VectorXd target = Eigen::VectorXd::Zero(unknowns);
  const auto add_row = [&](const std::vector<double>& row, double wanted, double weight) {
    for (int i = 0; i < unknowns; ++i) {
      for (int j = 0; j < unknowns; ++j) normal(i, j) += weight * row[i] * row[j];
      target(i) += weight * row[i] * wanted;
    }
  };
  for (int tone = 0; tone <= tones; ++tone) {
    const double omega = 2 * std::numbers::pi * band_edge * tone / tones;
    // Low tones carry most of a sound's energy, and hide images least.
    const double emphasis = 1 + 30 * std::exp(-omega * 4);
    std::vector<std::vector<double>> real(fractions), imaginary(fractions);
    std::vector<double> mean(unknowns);
    for (int f = 0; f < fractions; ++f) {
      const double u = (f + 0.5) / fractions - 0.5;
      for (int i = 0; i < unknowns; ++i) {
        const int term = i / pairs;
        const double angle = omega * (i % pairs + 0.5);
        const auto pair =
            term % 2 == 0 ? std::complex{2 * std::cos(angle), 0.0} : std::complex{0.0, 2 * std::sin(angle)};
        const auto response = std::pow(u, term) * pair * std::polar(1.0, -omega * u);
        real[f].push_back(response.real());
        imaginary[f].push_back(response.imag());
        mean[i] += response.real() / fractions;
      }
    }
    add_row(mean, 1, emphasis * emphasis);
    for (int f = 0; f < fractions; ++f) {
      for (int i = 0; i < unknowns; ++i) real[f][i] -= mean[i];
      add_row(real[f], 0, 300 * emphasis / fractions);
      add_row(imaginary[f], 0, 300 * emphasis / fractions);
    }
  }
  return normal.ldlt().solve(target);
}

template <class Taps>
void expect_table_is_the_fit() {
  const auto fit = fit_interpolator(Taps::terms, Taps::pairs, Taps::band_edge);
  std::ostringstream table;
  table.precision(9);
  double worst = 0;
  for (int term = 0; term < Taps::terms; ++term) {
    for (int pair = 0; pair < Taps::pairs; ++pair) {
      const double value = fit(term * Taps::pairs + pair);
      table << (pair == 0 ? "{" : ", ") << value << "F";
      worst = std::max(worst, std::abs(value - Taps::weights[term][pair]));
    }
    table << "},\n";
  }
  EXPECT_LT(worst, 1e-6) << "The table should be:\n" << table.str();
}

}  // namespace

TEST(InterpolatorTaps, AreTheLeastSquaresFit) {
  expect_table_is_the_fit<EightTaps>();
  expect_table_is_the_fit<SixteenTaps>();
}

}  // namespace knell::dsp
