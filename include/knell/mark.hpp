#pragma once

#include <cstddef>

#include "knell/category.hpp"

namespace knell {

/// The most marks on the screen at once. The least important sounds give way.
inline constexpr std::size_t max_marks = 12;

/// One sound on the visualizer, or several of a category that come from the same way.
struct Mark {
  Category category{};
  bool directional = true;  ///< If not, it is all around, overhead or underfoot, and is drawn inside the ring.
  float bearing = 0;        ///< Degrees clockwise from ahead (the ring's top), -180 to 180.
  float elevation = 0;      ///< Degrees above the ears.
  float strength = 0;       ///< 0 at the quietest level shown, 1 for the loudest sounds.
  float fade = 1;           ///< 1 while it sounds, falling to 0 as it stops lingering.
  bool muffled = false;
};

}  // namespace knell
