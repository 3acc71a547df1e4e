#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/Eigenvalues>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <numbers>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "knell/ears.hpp"
#include "knell/sofa.hpp"

namespace knell {
namespace sofa {
namespace {

constexpr float degree = std::numbers::pi_v<float> / 180;
constexpr float widest_gap = 14 * degree;
/// Leaves room in the table for the points that fill gaps.
constexpr std::size_t most_measurements = EarTable::max_points - 400;

/// Nearly even over the sphere, and the same on both sides of the head.
std::vector<Vec3> even_directions(int degrees_apart) {
  std::vector<Vec3> directions;
  for (int elevation = -90; elevation <= 90; elevation += degrees_apart) {
    const float up = static_cast<float>(elevation) * degree, radius = std::cos(up);
    const long count = std::max(1L, 2 * std::lround(180 * radius / static_cast<float>(degrees_apart)));
    for (long i = 0; i < count; ++i) {
      const float around = 360 * degree * static_cast<float>(i) / static_cast<float>(count);
      directions.push_back({radius * std::sin(around), std::sin(up), -radius * std::cos(around)});
    }
  }
  return directions;
}

/// A squared distance in which being further to one side counts most, since that sets the delay and the shadow.
float unlikeness(Vec3 a, Vec3 b) {
  const Vec3 apart = a - b;
  return dot(apart, apart) + 30 * apart.x * apart.x;
}

bool is_silent(std::span<const float> response) {
  return std::ranges::all_of(response, [](float sample) { return sample == 0; });
}

/// Keeps the first direction in each cell of a lattice.
void thin(std::vector<const EarMeasurement*>& chosen, float cell) {
  std::set<std::array<long, 3>> taken;
  std::erase_if(chosen, [&](const EarMeasurement* each) {
    const Vec3 at = normalized(each->position) / cell;
    return !taken.insert({std::lround(at.x), std::lround(at.y), std::lround(at.z)}).second;
  });
}

EarTable::Point blend_of(std::span<const EarTable::Point> measured, Vec3 direction) {
  const auto pull = [&](const EarTable::Point& point) {
    return std::pow(unlikeness(point.direction, direction), -4.0F);
  };
  float total = 0;
  for (const EarTable::Point& point : measured) total += pull(point);
  EarTable::Point blend{.direction = direction};
  for (const EarTable::Point& point : measured) {
    const float share = pull(point) / total;
    blend.delay += share * point.delay;
    for (std::size_t i = 0; i < EarTable::filter_count; ++i) {
      blend.left[i] += share * point.left[i];
      blend.right[i] += share * point.right[i];
    }
  }
  return blend;
}

/// One measurement for each direction, the most distant, thinned evenly to fit a table. Silent ones are gaps.
std::vector<const EarMeasurement*> choose_measurements(const EarMeasurements& measurements) {
  std::vector<const EarMeasurement*> usable;
  for (const EarMeasurement& each : measurements.directions) {
    if (length(each.position) > 0 && !is_silent(each.left) && !is_silent(each.right)) usable.push_back(&each);
  }
  // In whole centimetres, so that rounding does not shuffle a set measured at one distance.
  std::ranges::sort(usable, {}, [](const EarMeasurement* each) {
    return std::pair{-std::round(100 * length(each->position)), each};
  });
  std::vector chosen = usable;
  thin(chosen, 0.1F * degree);
  for (float cell = degree; chosen.size() > most_measurements; cell *= 1.2F) thin(chosen = usable, cell);
  return chosen;
}

/// The part of the sphere that each unit direction stands for. They add up to 1.
std::vector<float> sphere_shares(std::span<const Vec3> directions) {
  const std::vector probes = even_directions(3);
  std::vector<float> shares(directions.size()), closeness(directions.size());
  for (const Vec3 probe : probes) {
    std::ranges::transform(directions, closeness.begin(), [&](Vec3 direction) { return dot(direction, probe); });
    // Ties are shared, so that rounding cannot favour one of two directions that are equally near.
    const float nearest = std::ranges::max(closeness) - 1e-5F;
    const auto ties = std::ranges::count_if(closeness, [&](float each) { return each >= nearest; });
    const float share = 1 / static_cast<float>(ties * probes.size());
    for (std::size_t i = 0; i < shares.size(); ++i) shares[i] += closeness[i] >= nearest ? share : 0;
  }
  return shares;
}

/// Adds points wherever the nearest is far away, so that they surround the head.
void fill_gaps(std::vector<EarTable::Point>& points) {
  const std::vector measured = points;
  for (const Vec3 direction : even_directions(15)) {
    const auto is_near = [&](const EarTable::Point& point) {
      return distance(point.direction, direction) < widest_gap;
    };
    if (std::ranges::none_of(measured, is_near)) points.push_back(blend_of(measured, direction));
  }
}

using Matrix = Eigen::MatrixXf;
using Vector = Eigen::VectorXf;

/// Magnitudes are kept at this many even steps from 0 Hz to half the table's rate, both included.
inline constexpr Eigen::Index bin_count = 257;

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

Vector bin_frequencies() { return Vector::LinSpaced(bin_count, 0, EarTable::rate / 2.0F); }

/// Turns responses of `taps` samples into their real parts at each frequency, followed by their imaginary parts.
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

/// The squared magnitudes of spectra in that form.
Matrix power_of(const Matrix& spectra) {
  const Index count = spectra.rows() / 2;
  return spectra.topRows(count).cwiseAbs2() + spectra.bottomRows(count).cwiseAbs2();
}

/// Each response's power in each bin, divided by a smooth average over directions, so that the average becomes flat at
/// one half. `shares` says how much each pair counts.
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

/// The responses of `EarTable::taps` that have this power and the least delay.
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

/// Seconds by which each left response is later than its right one: the peak of their phase-only cross-correlation
/// from 200 Hz to 1.5 kHz, where hearing follows phase.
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

constexpr Eigen::Index filter_count = EarTable::filter_count;

Status check_measurements(const EarMeasurements& measurements) {
  if (!(measurements.rate >= 4000 && measurements.rate <= 768000)) {
    return Error{"the sample rate is not between 4 and 768 kHz"};
  }
  // netCDF marks a missing value with 1e37.
  const auto is_number = [](float value) { return std::abs(value) < 1e15F; };
  for (std::size_t i = 0; i < measurements.directions.size(); ++i) {
    const EarMeasurement& each = measurements.directions[i];
    if (!is_number(length(each.position)) || !is_number(each.left_delay) || !is_number(each.right_delay) ||
        !std::ranges::all_of(each.left, is_number) || !std::ranges::all_of(each.right, is_number)) {
      return Error{"measurement " + std::to_string(i + 1) + " holds a value that is missing or not finite"};
    }
  }
  return {};
}

/// The part of each response that the head shapes, and the seconds that were stored or cut off before it.
struct Arrivals {
  Matrix responses;
  Vector delays;
};

Arrivals arrivals_of(std::span<const EarMeasurement* const> chosen, double rate) {
  const auto pairs = static_cast<Eigen::Index>(chosen.size());
  const auto before_peak = static_cast<Eigen::Index>(0.002 * rate);
  std::size_t longest = 0;
  for (const EarMeasurement* each : chosen) longest = std::max({longest, each->left.size(), each->right.size()});
  const auto taps = static_cast<Eigen::Index>(std::min(longest, static_cast<std::size_t>(0.012 * rate)));

  Arrivals arrivals{Matrix::Zero(taps, 2 * pairs), Vector(2 * pairs)};
  for (Eigen::Index column = 0; column < 2 * pairs; ++column) {
    const EarMeasurement& each = *chosen[column % pairs];
    const std::vector<float>& samples = column < pairs ? each.left : each.right;
    const Eigen::Map<const Vector> whole{samples.data(), std::ssize(samples)};
    Eigen::Index peak = 0;
    whole.cwiseAbs().maxCoeff(&peak);
    const Eigen::Index kept = std::min(taps, whole.size());
    const Eigen::Index start = std::clamp<Eigen::Index>(peak - before_peak, 0, whole.size() - kept);
    arrivals.responses.col(column).head(kept) = whole.segment(start, kept);
    arrivals.delays[column] =
        static_cast<float>(static_cast<double>(start) / rate) + (column < pairs ? each.left_delay : each.right_delay);
  }
  arrivals.responses /= arrivals.responses.cwiseAbs().maxCoeff();
  return arrivals;
}

/// The upper triangle that turns a response into coordinates where plain distance is error as hearing weighs it: about
/// the same for each octave, and less where hearing fades. An impulse has only a first coordinate.
Matrix hearing_coordinates() {
  const Eigen::ArrayXf hz = bin_frequencies().array().max(200);
  const Vector importance = 1 / (hz.pow(0.75F) * (1 + (hz / 14500).pow(16)).min(16));
  const Matrix fourier = fourier_matrix(bin_frequencies(), EarTable::taps, EarTable::rate);
  const Matrix weighted = (importance / importance.sum()).replicate(2, 1).asDiagonal() * fourier;
  return Matrix{fourier.transpose() * weighted}.llt().matrixU();
}

/// The first axis, then the principal components of the rest. Quiet responses count for more than loud ones, because
/// their treble is quieter still and its error in decibels would otherwise be the largest.
Matrix principal_axes(Matrix coordinates) {
  for (auto response : coordinates.colwise()) response /= std::pow(response.norm(), 1.5F);
  coordinates.row(0).setZero();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver{
      Matrix{coordinates * coordinates.transpose()}.cast<double>()};
  Matrix axes = Matrix::Identity(coordinates.rows(), filter_count);
  axes.rightCols(filter_count - 1) =
      solver.eigenvectors().rightCols(filter_count - 1).rowwise().reverse().cast<float>();
  return axes;
}

}  // namespace
}  // namespace sofa

Result<EarTable> fit_ears(const EarMeasurements& measurements) {
  using sofa::Matrix, sofa::Vector;
  if (const Status status = sofa::check_measurements(measurements); !status) return status.error();
  const std::vector chosen = sofa::choose_measurements(measurements);
  if (chosen.size() < 4) return Error{"fewer than four directions have a response in both ears"};
  std::vector<Vec3> directions(chosen.size());
  std::ranges::transform(chosen, directions.begin(), [](const auto* each) { return normalized(each->position); });
  const std::vector shares = sofa::sphere_shares(directions);
  const Eigen::Index pairs = std::ssize(chosen);

  const sofa::Arrivals arrivals = sofa::arrivals_of(chosen, measurements.rate);
  const Matrix responses = sofa::minimum_phase(
      sofa::equalised_power(arrivals.responses, measurements.rate, Vector::Map(shares.data(), pairs)));
  const Matrix to_hearing = sofa::hearing_coordinates(), coordinates = to_hearing * responses;
  const Matrix axes = sofa::principal_axes(coordinates);
  const Matrix filters = to_hearing.triangularView<Eigen::Upper>().solve(axes),
               weights = axes.transpose() * coordinates;
  // A pair of filters has an interaural delay of its own, which the voice's must not repeat.
  const Vector delays = sofa::interaural_delays(arrivals.responses, measurements.rate) + arrivals.delays.head(pairs) -
                        arrivals.delays.tail(pairs) - sofa::interaural_delays(filters * weights, EarTable::rate);
  if (delays.cwiseAbs().maxCoeff() > 0.99F * EarTable::max_delay) {
    return Error{"the ears are over 2 ms apart, which is too much for a head"};
  }

  EarTable table;
  for (Eigen::Index i = 0; i < sofa::filter_count; ++i)
    std::copy_n(filters.col(i).data(), EarTable::taps, table.filters[i].begin());
  for (Eigen::Index i = 0; i < pairs; ++i) {
    EarTable::Point& point = table.points.emplace_back(EarTable::Point{directions[i], delays[i]});
    std::copy_n(weights.col(i).data(), EarTable::filter_count, point.left.begin());
    std::copy_n(weights.col(pairs + i).data(), EarTable::filter_count, point.right.begin());
  }
  sofa::fill_gaps(table.points);
  return table;
}

}  // namespace knell
