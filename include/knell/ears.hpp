#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "knell/math.hpp"
#include "knell/spatializer.hpp"

namespace knell {

/// Measured ears in the form that the mixer plays. An ear's response in a direction is a weighted sum of filters that
/// all directions share, so a voice costs a delay and some gains, and the convolutions are paid once for each bus.
/// `knell/sofa.hpp` makes one from measurements.
struct EarTable {
  static constexpr int rate = 48000;  ///< Of the filters, whatever the engine's.
  static constexpr std::size_t filter_count = 16;
  static constexpr std::size_t taps = 64;
  static constexpr std::size_t max_points = 5000;
  static constexpr float max_delay = 0.002F;                     ///< Seconds.
  static constexpr std::string_view file_mark = "knell ears 1";  ///< How a `.ears` file starts.

  using Filter = std::array<float, taps>;
  using Weights = std::array<float, filter_count>;

  struct Point {
    Vec3 direction{};  ///< +X right, +Y up, -Z ahead.
    float delay = 0;   ///< Seconds by which the left ear is later than the right.
    Weights left{}, right{};
  };

  /// The first is a unit impulse, which is all that a fully spread source goes through.
  std::array<Filter, filter_count> filters{};
  /// Any layout that surrounds the head.
  std::vector<Point> points{};
};

/// The MIT KEMAR dummy head (Bill Gardner and Keith Martin, MIT Media Lab, 1994), equalised to a flat average.
EarTable built_in_ears();

/// A `.ears` file's bytes, which a game can ship and read with no library.
std::string ears_to_bytes(const EarTable& table);
Result<EarTable> ears_from_bytes(std::string_view bytes);

/// `OutputMode::binaural`: a sphere with Woodworth's delay and Brown and Duda's head shadow.
std::shared_ptr<Spatializer> make_head_model();
/// `OutputMode::hrtf`. If the table is unusable, `prepare()` says why.
std::shared_ptr<Spatializer> make_measured_ears(EarTable table = built_in_ears());

}  // namespace knell
