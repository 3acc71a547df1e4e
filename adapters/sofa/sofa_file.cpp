// SOFA (AES69). It has +X ahead, +Y left and +Z up, and delays in samples. Most of its variables hold either one row
// for the whole file or one for each measurement.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include "knell/data.hpp"
#include "knell/engine.hpp"
#include "knell/internal/text.hpp"
#include "knell/sofa.hpp"
#include "netcdf_file.hpp"

namespace knell {
namespace sofa {
namespace {

constexpr std::size_t max_sofa_bytes = std::size_t{512} << 20;

/// `count` points, made cartesian. They are spherical if the variable `typed_by` says so.
std::vector<Vec3> points_of(const NetcdfFile& file, const char* name, const char* typed_by, std::size_t count,
                            Vec3 if_missing) {
  const std::vector<float> values = file.variable(name).values;
  std::vector<Vec3> points(count, if_missing);
  if (values.empty()) return points;
  if (values.size() != 3 && values.size() != 3 * count) throw Error{std::string{name} + " has the wrong dimensions"};
  const std::string type = file.attribute(typed_by, "Type");
  const bool is_spherical = equal_ignoring_case(type, "spherical");
  if (!is_spherical && !equal_ignoring_case(type, "cartesian") &&
      (!type.empty() || name == std::string{"SourcePosition"}))
    throw Error{std::string{name} + " is neither spherical nor cartesian"};
  for (std::size_t i = 0; i < count; ++i) {
    const float* row = &values[3 * i % values.size()];
    const float azimuth = row[0] * (std::numbers::pi_v<float> / 180),
                elevation = row[1] * (std::numbers::pi_v<float> / 180);
    const float out = std::cos(elevation) * row[2];
    points[i] = is_spherical ? Vec3{std::cos(azimuth) * out, std::sin(azimuth) * out, std::sin(elevation) * row[2]}
                             : Vec3{row[0], row[1], row[2]};
  }
  return points;
}

/// Each source as the head had it, wherever that stood and however it was turned.
std::vector<Vec3> source_positions(const NetcdfFile& file, std::size_t count) {
  std::vector sources = points_of(file, "SourcePosition", "SourcePosition", count, {});
  const std::vector heads = points_of(file, "ListenerPosition", "ListenerPosition", count, {});
  const std::vector views = points_of(file, "ListenerView", "ListenerView", count, {1, 0, 0});
  const char* up_typed_by = file.attribute("ListenerUp", "Type").empty() ? "ListenerView" : "ListenerUp";
  const std::vector ups = points_of(file, "ListenerUp", up_typed_by, count, {0, 0, 1});
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 ahead = normalized(views[i], {1, 0, 0}), from_head = sources[i] - heads[i];
    const Vec3 right = normalized(cross(ahead, ups[i]), normalized(cross(ahead, {0, 0, 1}), {0, -1, 0}));
    sources[i] = {dot(from_head, right), dot(from_head, cross(right, ahead)), -dot(from_head, ahead)};
  }
  return sources;
}

/// Many files place their first microphone on the right by mistake, so that counts only if the levels agree.
bool right_ear_is_first(const NetcdfFile& file, const EarMeasurements& measurements) {
  const std::vector<float> receivers = file.variable("ReceiverPosition").values;
  if (receivers.size() < 6) return false;
  const bool is_spherical = equal_ignoring_case(file.attribute("ReceiverPosition", "Type"), "spherical");
  if ((is_spherical ? std::remainder(receivers[0], 360.0F) : receivers[receivers.size() / 6]) >= 0) return false;
  double lean = 0;
  for (const EarMeasurement& each : measurements.directions) {
    double louder = 0;
    for (std::size_t i = 0; i < each.left.size(); ++i)
      louder += each.left[i] * each.left[i] - each.right[i] * each.right[i];
    lean += louder * normalized(each.position).x;
  }
  return lean > 0;
}

Result<EarMeasurements> measurements_in(std::string& bytes) try {
  const NetcdfFile file{bytes};
  // Mesh2HRTF merges its two ears into a GeneralFIR file.
  const std::string convention = file.attribute(nullptr, "SOFAConventions");
  if (!equal_ignoring_case(convention, "SimpleFreeFieldHRIR") && !equal_ignoring_case(convention, "GeneralFIR"))
    return Error{"it does not hold head-related impulse responses (SimpleFreeFieldHRIR or GeneralFIR)"};
  const NetcdfFile::Variable responses = file.variable("Data.IR");
  if (responses.shape.size() != 3 || responses.values.empty()) return Error{"Data.IR has the wrong dimensions"};
  if (responses.shape[1] != 2) return Error{"it does not have two ears"};
  const std::size_t count = responses.shape[0], taps = responses.shape[2];
  if (count > 1'000'000) return Error{"it has more than the limit of a million measurements"};
  const std::vector rates = file.variable("Data.SamplingRate").values, delays = file.variable("Data.Delay").values;
  if (rates.empty() || std::ranges::count(rates, rates[0]) != std::ssize(rates))
    return Error{"it has no sample rate, or more than one"};
  if (!delays.empty() && delays.size() != 2 && delays.size() != 2 * count)
    return Error{"Data.Delay has the wrong dimensions"};

  EarMeasurements measurements{.rate = rates[0]};
  for (const Vec3 position : source_positions(file, count)) {
    const std::size_t row = 2 * measurements.directions.size();
    const float *left = &responses.values[row * taps], *right = left + taps;
    const auto delay = [&](std::size_t ear) {
      return delays.empty() ? 0 : delays[row % delays.size() + ear] / rates[0];
    };
    measurements.directions.push_back({position, {left, right}, {right, right + taps}, delay(0), delay(1)});
  }
  if (right_ear_is_first(file, measurements)) {
    for (EarMeasurement& each : measurements.directions) {
      std::swap(each.left, each.right);
      std::swap(each.left_delay, each.right_delay);
    }
  }
  return measurements;
} catch (const Error& error) {
  return error;
}

Result<EarTable> table_in(std::string& bytes) {
  if (bytes.starts_with(EarTable::file_mark)) return ears_from_bytes(bytes);
  const Result<EarMeasurements> measurements = measurements_in(bytes);
  return measurements ? fit_ears(*measurements) : measurements.error();
}

template <class T>
Result<T> from_file(const std::filesystem::path& path, Result<T> (*from_bytes)(std::string&)) {
  Result<std::string> bytes = read_file(path, max_sofa_bytes);
  if (!bytes) return bytes.error();
  Result<T> found = from_bytes(*bytes);
  if (!found) return Error{to_utf8(path) + ": " + found.error().message};
  return found;
}

}  // namespace
}  // namespace sofa

Result<EarMeasurements> read_sofa(const std::filesystem::path& path) {
  return sofa::from_file(path, sofa::measurements_in);
}

Result<EarTable> load_ears(const std::filesystem::path& path) { return sofa::from_file(path, sofa::table_in); }

Status use_sofa(Engine& engine, const std::filesystem::path& path) {
  auto table = load_ears(path);
  if (!table) {
    engine.log(LogLevel::warning, table.error().message + "; the ears in use carry on");
    return table.error();
  }
  engine.set_spatializer(OutputMode::hrtf, make_measured_ears(*std::move(table)));
  return {};
}

}  // namespace knell
