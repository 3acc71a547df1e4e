#pragma once

#include <filesystem>
#include <vector>

#include "knell/ears.hpp"
#include "knell/math.hpp"
#include "knell/result.hpp"

namespace knell {

class Engine;

/// What two ears received from a click in one direction.
struct EarMeasurement {
  Vec3 position{};  ///< Of the source, from the head: +X right, +Y up, -Z ahead.
  std::vector<float> left{}, right{};
  float left_delay = 0, right_delay = 0;  ///< Seconds, besides any delay in the responses.
};

struct EarMeasurements {
  double rate = 48000;
  std::vector<EarMeasurement> directions{};
};

/// Reads a SOFA file of head-related impulse responses (SimpleFreeFieldHRIR or GeneralFIR). The first loads netCDF.
Result<EarMeasurements> read_sofa(const std::filesystem::path& path);
/// Equalises the measurements, fills the gaps between them and fits the shared filters.
Result<EarTable> fit_ears(const EarMeasurements& measurements);
/// Both of the above, or a `.ears` file as it is, for `make_measured_ears()`. Any thread but the audio thread.
Result<EarTable> load_ears(const std::filesystem::path& path);

/// Game thread. Makes `OutputMode::hrtf` use the file's ears; it does not change the mode. A bad file is logged once,
/// with the reason that is also returned, and the ears in use carry on.
Status use_sofa(Engine& engine, const std::filesystem::path& path);

}  // namespace knell
