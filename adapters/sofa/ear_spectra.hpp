#pragma once

#include <Eigen/Core>

#include "knell/ears.hpp"

/// Impulse responses and spectra, one to a column. Where ears come in pairs, all the left ones are first.
namespace knell::sofa {

using Matrix = Eigen::MatrixXf;
using Vector = Eigen::VectorXf;

/// Magnitudes are kept at this many even steps from 0 Hz to half the table's rate, both included.
inline constexpr Eigen::Index bin_count = 257;
Vector bin_frequencies();

/// Turns responses of `taps` samples into their real parts at each frequency, followed by their imaginary parts.
Matrix fourier_matrix(const Vector& hz, Eigen::Index taps, double rate);
/// The squared magnitudes of spectra in that form.
Matrix power_of(const Matrix& spectra);

/// Each response's power in each bin, divided by a smooth average over directions, so that the average becomes flat at
/// one half. `shares` says how much each pair counts.
Matrix equalised_power(const Matrix& responses, double rate, const Vector& shares);

/// The responses of `EarTable::taps` that have this power and the least delay.
Matrix minimum_phase(const Matrix& power);

/// Seconds by which each left response is later than its right one: the peak of their phase-only cross-correlation
/// from 200 Hz to 1.5 kHz, where hearing follows phase.
Vector interaural_delays(const Matrix& responses, double rate);

}  // namespace knell::sofa
