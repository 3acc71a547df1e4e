#pragma once

#include <cstdint>

namespace knell {

/// A row of the engine's `MaterialTable`. Materials that a game adds follow the built-in ones.
enum class Material : std::uint16_t {
  standard = 0,  ///< Called "default" in files.
  stone = 1,
  wood = 2,
  metal = 3,
  glass = 4,
  rubber = 5,
  dirt = 6,
  plastic = 7,
  carpet = 8,
  grass = 9,
  gravel = 10,
  snow = 11,
  water = 12,
  padding = 13,
  foliage = 14,  ///< Bushes and the crowns of trees.
  sand = 15,
  mud = 16,
  leaves = 17,  ///< Fallen ones, underfoot.
};

}  // namespace knell
