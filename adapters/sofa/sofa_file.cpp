#include <mysofa.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "hdf5_headers.hpp"
#include "knell/files.hpp"
#include "knell/sofa.hpp"
#include "knell/text.hpp"

namespace knell {
namespace {

constexpr std::size_t max_sofa_bytes = std::size_t{512} << 20;

/// Refuses what libmysofa must not be given.
Status check_container(const std::filesystem::path& path) {
  const Result<std::string> bytes = read_file(path, max_sofa_bytes);
  if (!bytes) return bytes.error();
  if (!bytes->starts_with("\x89HDF")) return Error{to_utf8(path) + ": it is not a SOFA file"};
  if (!sofa::has_intact_headers(*bytes)) return Error{to_utf8(path) + ": it is damaged"};
  return {};
}

bool has_coordinates(const MYSOFA_ARRAY& positions, std::string_view type) {
  std::string name = "Type";
  const char* const value = mysofa_getAttribute(positions.attributes, name.data());
  return value != nullptr && equal_ignoring_case(value, type);
}

/// `mysofa_tocartesian` takes any type but a lower-case "spherical" to be cartesian already.
void make_cartesian(MYSOFA_ARRAY& positions) {
  if (!has_coordinates(positions, "spherical")) return;
  for (std::size_t at = 0; at + 3 <= positions.elements; at += 3) mysofa_s2c(positions.values + at);
}

/// What is wrong with a file that libmysofa has read, or null.
const char* fault_of(MYSOFA_HRTF& file) {
  const std::uint64_t directions = file.M;
  if (file.R != 2) return "it does not have two ears";
  // `mysofa_check` works out sizes in 32 bits, and reads by them.
  if (file.SourcePosition.elements != directions * 3) return "it does not give a position for each measurement";
  switch (mysofa_check(&file)) {
    case MYSOFA_OK:
    // Published sets often misplace their microphones, and the responses do not depend on it.
    case MYSOFA_RECEIVERS_WITH_RCI_SUPPORTED:
    case MYSOFA_RECEIVERS_WITH_CARTESIAN_SUPPORTED:
    case MYSOFA_INVALID_RECEIVER_POSITIONS:
      break;
    case MYSOFA_INVALID_ATTRIBUTES:
      return "it does not hold head-related impulse responses (SimpleFreeFieldHRIR)";
    case MYSOFA_ONLY_THE_SAME_SAMPLING_RATE_SUPPORTED:
      return "it has more than one sample rate";
    default:
      return "its dimensions or coordinates are not those of SimpleFreeFieldHRIR";
  }
  if (!has_coordinates(file.SourcePosition, "spherical") && !has_coordinates(file.SourcePosition, "cartesian"))
    return "its positions are neither spherical nor cartesian";
  const bool sizes_agree =
      file.DataIR.elements == directions * 2 * file.N && file.DataSamplingRate.elements > 0 &&
      (file.DataDelay.elements == 0 || file.DataDelay.elements == 2 || file.DataDelay.elements == directions * 2);
  return sizes_agree ? nullptr : "its arrays do not match its dimensions";
}

/// SOFA has +X ahead, +Y left and +Z up, and delays in samples.
EarMeasurement measurement_of(const MYSOFA_HRTF& file, std::size_t index) {
  const float* position = file.SourcePosition.values + 3 * index;
  const float* left = file.DataIR.values + 2 * index * file.N;
  const float* right = left + file.N;
  EarMeasurement measurement{{-position[1], position[2], -position[0]}, {left, right}, {right, right + file.N}};
  if (file.DataDelay.elements > 0) {
    const float* delays = file.DataDelay.values + 2 * index % file.DataDelay.elements;
    measurement.left_delay = delays[0] / file.DataSamplingRate.values[0];
    measurement.right_delay = delays[1] / file.DataSamplingRate.values[0];
  }
  return measurement;
}

/// Many files place their first microphone on the right by mistake, so that counts only if the levels agree.
bool right_ear_is_first(const MYSOFA_HRTF& file, const EarMeasurements& measurements) {
  if (file.ReceiverPosition.elements != 6 || file.ReceiverPosition.values[1] >= 0) return false;
  double lean = 0;
  for (const EarMeasurement& each : measurements.directions) {
    double louder = 0;
    for (std::size_t i = 0; i < file.N; ++i) louder += each.left[i] * each.left[i] - each.right[i] * each.right[i];
    lean += louder * normalized(each.position).x;
  }
  return lean > 0;
}

}  // namespace

Result<EarMeasurements> read_sofa(const std::filesystem::path& path) {
  if (const Status whole = check_container(path); !whole) return whole.error();
  // libmysofa 1.3.1 can load from memory too, but there it overruns its buffers when the file is cut short.
  int status = MYSOFA_OK;
  const std::unique_ptr<MYSOFA_HRTF, decltype(&mysofa_free)> file{mysofa_load(to_utf8("." / path).c_str(), &status),
                                                                  mysofa_free};  // To it, a bare "-" is standard input.
  // With a file, the status is only that of its last variable, which may be one that we have no use for.
  if (!file) return Error{to_utf8(path) + ": it is damaged, or is a kind of SOFA file that libmysofa cannot read"};
  if (const char* fault = fault_of(*file)) return Error{to_utf8(path) + ": " + fault};

  make_cartesian(file->SourcePosition);
  make_cartesian(file->ReceiverPosition);
  EarMeasurements measurements{.rate = file->DataSamplingRate.values[0]};
  for (std::size_t i = 0; i < file->M; ++i) measurements.directions.push_back(measurement_of(*file, i));
  if (right_ear_is_first(*file, measurements)) {
    for (EarMeasurement& each : measurements.directions) {
      std::swap(each.left, each.right);
      std::swap(each.left_delay, each.right_delay);
    }
  }
  return measurements;
}

Result<EarTable> load_ears(const std::filesystem::path& path) {
  const auto measurements = read_sofa(path);
  if (!measurements) return measurements.error();
  auto table = fit_ears(*measurements);
  if (!table) return Error{to_utf8(path) + ": " + table.error().message};
  return table;
}

}  // namespace knell
