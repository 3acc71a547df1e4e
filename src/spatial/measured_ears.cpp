#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "knell/ears.hpp"
#include "spatial/ear_mixer.hpp"
#include "spatial/sinc.hpp"
#include "spatial/sphere_mesh.hpp"

namespace knell {
namespace spatial {
namespace {

/// The same responses at another rate, flat to 0.39 of the lower one and later by five of its samples.
std::vector<std::vector<float>> ear_filters_at_rate(std::span<const EarTable::Filter> filters, int rate) {
  std::vector<std::vector<float>> converted(filters.size());
  if (rate == EarTable::rate) {
    for (std::size_t i = 0; i < filters.size(); ++i) converted[i].assign(filters[i].begin(), filters[i].end());
    return converted;
  }
  constexpr double reach = 6;
  const double lower = std::min(rate, EarTable::rate), in_step = lower / EarTable::rate, out_step = lower / rate;
  const auto taps = static_cast<std::size_t>((EarTable::taps * in_step + reach) / out_step);
  std::array<double, EarTable::taps> weights{};
  for (std::size_t out = 0; out < taps; ++out) {
    const double time = static_cast<double>(out + 1) * out_step - reach;
    for (std::size_t in = 0; in < weights.size(); ++in)
      weights[in] = out_step * windowed_sinc(time - static_cast<double>(in) * in_step, reach);
    for (std::size_t i = 0; i < filters.size(); ++i)
      converted[i].push_back(
          static_cast<float>(std::transform_reduce(weights.begin(), weights.end(), filters[i].begin(), 0.0)));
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
    return ear_filters_at_rate(table_.filters, rate);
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

// A file is the mark, the number of points, the filters and the points, as they lie in memory.
static_assert(std::endian::native == std::endian::little && sizeof(EarTable::Point) == 36 * sizeof(float));

std::string ears_to_bytes(const EarTable& table) {
  const auto count = static_cast<std::uint32_t>(table.points.size());
  return std::string{EarTable::file_mark}
      .append(reinterpret_cast<const char*>(&count), sizeof count)
      .append(reinterpret_cast<const char*>(&table.filters), sizeof table.filters)
      .append(reinterpret_cast<const char*>(table.points.data()), count * sizeof(EarTable::Point));
}

Result<EarTable> ears_from_bytes(std::string_view bytes) {
  if (!bytes.starts_with(EarTable::file_mark)) return Error{"it is not a .ears file"};
  bytes.remove_prefix(EarTable::file_mark.size());
  EarTable table;
  std::uint32_t count = 0;
  bytes.copy(reinterpret_cast<char*>(&count), sizeof count);
  constexpr std::size_t head = sizeof count + sizeof table.filters;
  if (bytes.size() != head + std::uint64_t{count} * sizeof(EarTable::Point)) return Error{"it is cut short or damaged"};
  table.points.resize(count);
  bytes.copy(reinterpret_cast<char*>(&table.filters), sizeof table.filters, sizeof count);
  bytes.copy(reinterpret_cast<char*>(table.points.data()), bytes.size() - head, head);
  if (const auto mesh = spatial::mesh_of_table(table); !mesh) return mesh.error();
  return table;
}

std::shared_ptr<Spatializer> make_measured_ears(EarTable table) {
  return std::make_shared<spatial::EarMixer>(std::make_unique<spatial::MeasuredHead>(std::move(table)));
}

}  // namespace knell
