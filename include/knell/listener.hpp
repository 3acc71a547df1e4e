#pragma once

#include <optional>

#include "knell/geometry.hpp"
#include "knell/math.hpp"

namespace knell {

struct Listener {
  Vec3 position{};
  std::optional<Vec3> forward{};        ///< Default: -Z in knell's own space.
  std::optional<Vec3> up{};             ///< Default: the world's up.
  std::optional<Vec3> velocity{};       ///< For Doppler. Default: worked out from how the position moves.
  std::optional<Vec3> distance_from{};  ///< Third person: distances count from here, directions from `position`.
  BodyId body = 0;                      ///< The player's own body, which rays skip.
};

/// What a 2D game shows, in its own pixels. Positions use x and y in the same pixels.
struct View2D {
  float x = 0, y = 0;  ///< The corner with the lowest coordinates.
  float width = 0, height = 0;
};

}  // namespace knell
