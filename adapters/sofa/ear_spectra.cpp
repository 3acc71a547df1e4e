#include "ear_spectra.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace knell::sofa {
namespace {

using Eigen::Index;

constexpr Index table_taps = EarTable::taps;
constexpr float tiny_power = 1e-30F;

/// A mean over each bin's neighbours, which count for less the more octaves away they are.
Vector smoothed(const Vector& power, const Vector& hz) {
  constexpr float octaves = 0.08F;
  const Eigen::ArrayXf pitch = hz.array().log() / std::numbers::ln2_v<float> / octaves;
  Vector smooth(power.size());
  for (Index bin = 0; bin < power.size(); ++bin) {
    const Eigen::ArrayXf pull = (-0.5F * (pitch - pitch[bin]).square()).max(-30).exp();
    smooth[bin] = (pull * power.array()).sum() / pull.sum();
  }
  return smooth;
}

}  // namespace

Vector bin_frequencies() { return Vector::LinSpaced(bin_count, 0, EarTable::rate / 2.0F); }

Matrix fourier_matrix(const Vector& hz, Index taps, double rate) {
  Matrix matrix(2 * hz.size(), taps);
  for (Index row = 0; row < hz.size(); ++row) {
    const std::complex<double> turn = std::polar(1.0, -2 * std::numbers::pi * hz[row] / rate);
    std::complex<double> phasor = 1;
    for (Index tap = 0; tap < taps; ++tap, phasor *= turn) {
      matrix(row, tap) = static_cast<float>(phasor.real());
      matrix(hz.size() + row, tap) = static_cast<float>(phasor.imag());
    }
  }
  return matrix;
}

Matrix power_of(const Matrix& spectra) {
  const Index count = spectra.rows() / 2;
  return spectra.topRows(count).cwiseAbs2() + spectra.bottomRows(count).cwiseAbs2();
}

Matrix equalised_power(const Matrix& responses, double rate, const Vector& shares) {
  // Outside this band a measurement shows its loudspeaker and noise more than the head, so the edges are held.
  const float lowest = 180, highest = std::min(19000.0F, 0.44F * static_cast<float>(rate));
  // Each bin gathers four points, half a bin apart, since the table's filters are too short for finer detail.
  constexpr float margin = 0.75F * EarTable::rate / 2 / (bin_count - 1);
  const Vector fine_hz = Vector::LinSpaced(2 * bin_count + 2, -margin, EarTable::rate / 2.0F + margin);
  const Matrix fine =
      power_of(fourier_matrix(fine_hz.cwiseMax(lowest).cwiseMin(highest), responses.rows(), rate) * responses);
  Matrix power(bin_count, responses.cols());
  for (Index column = 0; column < power.cols(); ++column) {
    for (Index bin = 0; bin < bin_count; ++bin) power(bin, column) = fine.col(column).segment<4>(2 * bin).sum();
  }
  const Vector hz = bin_frequencies().cwiseMax(lowest);
  const Vector both_ears = smoothed(power * shares.replicate(2, 1), hz).cwiseMax(tiny_power);
  // The floor keeps logarithms finite; the ceiling keeps one bad measurement from being a blast.
  return (both_ears.cwiseInverse().asDiagonal() * power).cwiseMax(1e-6F).cwiseMin(30);
}

Matrix minimum_phase(const Matrix& power) {
  Matrix to_cepstrum = fourier_matrix(bin_frequencies(), table_taps, EarTable::rate).topRows(bin_count).transpose();
  to_cepstrum /= bin_count - 1;
  to_cepstrum.col(0) /= 2;
  to_cepstrum.col(bin_count - 1) /= 2;
  const Matrix cepstra = to_cepstrum * power.array().log().matrix();

  // Oppenheim and Schafer's recursion: n·h[n] is the sum over k of k·c[k]·h[n-k].
  Matrix responses = Matrix::Zero(table_taps, power.cols());
  for (Index column = 0; column < power.cols(); ++column) {
    const Vector weighted = cepstra.col(column).cwiseProduct(Vector::LinSpaced(table_taps, 0, table_taps - 1));
    auto response = responses.col(column);
    for (Index n = 0; n < table_taps; ++n) {
      const float tap = n == 0 ? std::exp(cepstra(0, column) / 2) : response[n] / static_cast<float>(n);
      response[n] = tap;
      response.tail(table_taps - n) += tap * weighted.head(table_taps - n);
    }
  }
  constexpr Index faded = table_taps / 8;
  responses.bottomRows(faded).array().colwise() *= Eigen::ArrayXf::LinSpaced(faded, 1, 1.0F / faded);
  return responses;
}

Vector interaural_delays(const Matrix& responses, double rate) {
  constexpr Index frequencies = 65, lags = 121;
  constexpr float lag_step = 20e-6F, first_lag = -lag_step * (lags - 1) / 2;
  const Vector hz = Vector::LinSpaced(frequencies, 210, 1490);
  const Matrix spectra = fourier_matrix(hz, responses.rows(), rate) * responses;
  const Matrix correlate = fourier_matrix(hz, lags, 1 / lag_step).transpose();

  Vector delays(responses.cols() / 2), phases(2 * frequencies);
  for (Index pair = 0; pair < delays.size(); ++pair) {
    for (Index bin = 0; bin < frequencies; ++bin) {
      const auto at = [&](Index column) {
        return std::complex<double>{spectra(bin, column), spectra(frequencies + bin, column)};
      };
      const double phase = std::arg(at(pair) * std::conj(at(delays.size() + pair)));
      const auto from_first_lag = static_cast<float>(phase + 2 * std::numbers::pi * hz[bin] * first_lag);
      phases[bin] = std::cos(from_first_lag);
      phases[frequencies + bin] = std::sin(from_first_lag);
    }
    const Vector match = correlate * phases;
    const float* peak = std::max_element(match.data() + 1, match.data() + lags - 1);
    const float curve = std::min(peak[-1] - 2 * peak[0] + peak[1], -1e-6F);
    const float between = std::clamp((peak[-1] - peak[1]) / (2 * curve), -1.0F, 1.0F);
    delays[pair] = first_lag + lag_step * (static_cast<float>(peak - match.data()) + between);
  }
  return delays;
}

}  // namespace knell::sofa
