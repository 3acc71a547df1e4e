#pragma once

#include <compare>

#include "knell/shape.hpp"
#include "sound/struck/score.hpp"

namespace knell::struck {

/// A shape with nothing left to choose.
struct Solid {
  Form form = Form::box;
  std::array<float, 3> size{};
  float wall = 0;  ///< Metres. 0 if it is not hollow.

  float longest() const { return std::ranges::max(size); }
  /// Of what radiates: its wall, or its least side.
  float thickness() const { return wall > 0 ? wall : std::ranges::min(size); }

  friend auto operator<=>(const Solid&, const Solid&) = default;
};

struct ShapeMode {
  float hz = 0;
  float gain = 1;                       ///< Under 1 for a mode that moves little of the surface.
  std::array<std::uint8_t, 3> waves{};  ///< Half waves along each of the body's axes.
};

using ShapeModes = FixedList<ShapeMode, 256>;

inline constexpr std::size_t most_shape_modes = 64;

/// The lowest modes of a free body in order, with none left out below the last. `wave_speed` is √(stiffness / density).
ShapeModes modes_of(const Solid& solid, float wave_speed);

}  // namespace knell::struck
