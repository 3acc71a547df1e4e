#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "knell/ears.hpp"
#include "spatial/ear_mixer.hpp"
#include "spatial/sinc.hpp"
#include "spatial/sphere_mesh.hpp"

namespace knell {
namespace spatial {
namespace {

/// The same response at another rate, flat to 0.39 of the lower one and later by five of its samples.
std::vector<float> ear_filter_at_rate(const EarTable::Filter& filter, int rate) {
  if (rate == EarTable::rate) return {filter.begin(), filter.end()};
  constexpr double reach = 6;
  const double lower = std::min(rate, EarTable::rate), in_step = lower / EarTable::rate, out_step = lower / rate;
  std::vector<float> converted(static_cast<std::size_t>((EarTable::taps * in_step + reach) / out_step));
  for (std::size_t out = 0; out < converted.size(); ++out) {
    const double time = static_cast<double>(out + 1) * out_step - reach;
    double sum = 0;
    for (std::size_t in = 0; in < filter.size(); ++in) {
      sum += filter[in] * windowed_sinc(time - static_cast<double>(in) * in_step, reach);
    }
    converted[out] = static_cast<float>(sum * out_step);
  }
  return converted;
}

bool all_within(std::span<const float> values, float limit) {
  return std::ranges::all_of(values, [&](float value) { return std::abs(value) <= limit; });
}

Result<SphereMesh> mesh_of_table(const EarTable& table) {
  constexpr float largest_value = 1000;
  const auto filter_is_sane = [](const EarTable::Filter& filter) { return all_within(filter, largest_value); };
  const auto point_is_sane = [](const EarTable::Point& point) {
    return is_finite(point.direction) && std::abs(point.delay) <= EarTable::max_delay &&
           all_within(point.left, largest_value) && all_within(point.right, largest_value);
  };
  if (table.points.size() > EarTable::max_points) {
    return Error{"the ears have more than " + std::to_string(EarTable::max_points) + " directions"};
  }
  if (!std::ranges::all_of(table.filters, filter_is_sane) || !std::ranges::all_of(table.points, point_is_sane)) {
    return Error{"the ears hold a number that is not finite or is far too large"};
  }
  std::vector<Vec3> directions(table.points.size());
  std::ranges::transform(table.points, directions.begin(), &EarTable::Point::direction);
  return SphereMesh::of(directions);
}

/// Blends the three nearest measurements. Their filters are of minimum phase, so the blend does not comb.
class MeasuredHead final : public EarModel {
 public:
  explicit MeasuredHead(EarTable table) : table_(std::move(table)), mesh_(mesh_of_table(table_)) {}

  Result<std::vector<std::vector<float>>> filters(int rate) const override {
    if (!mesh_) return mesh_.error();
    std::vector<std::vector<float>> converted;
    converted.reserve(table_.filters.size());
    for (const EarTable::Filter& filter : table_.filters) converted.push_back(ear_filter_at_rate(filter, rate));
    return converted;
  }

  float longest_delay() const override {
    float longest = 0;
    for (const EarTable::Point& point : table_.points) longest = std::max(longest, std::abs(point.delay));
    return longest;
  }

  EarResponse response(Vec3 direction, std::uint32_t& hint) const override {
    const auto [points, shares] = mesh_->locate(direction, hint);
    const EarTable::Point &a = table_.points[points[0]], &b = table_.points[points[1]], &c = table_.points[points[2]];
    EarResponse response;
    for (std::size_t i = 0; i < EarTable::filter_count; ++i) {
      response.weights[i] = a.left[i] * shares[0] + b.left[i] * shares[1] + c.left[i] * shares[2];
      response.weights[EarTable::filter_count + i] =
          a.right[i] * shares[0] + b.right[i] * shares[1] + c.right[i] * shares[2];
    }
    response.delay = a.delay * shares[0] + b.delay * shares[1] + c.delay * shares[2];
    return response;
  }

 private:
  EarTable table_;
  Result<SphereMesh> mesh_;
};

}  // namespace
}  // namespace spatial

std::shared_ptr<Spatializer> make_measured_ears(EarTable table) {
  return std::make_shared<spatial::EarMixer>(std::make_unique<spatial::MeasuredHead>(std::move(table)));
}

}  // namespace knell
