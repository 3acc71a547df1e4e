#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <string>

#include "ear_directions.hpp"
#include "ear_spectra.hpp"
#include "knell/sofa.hpp"

namespace knell {
namespace sofa {
namespace {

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
