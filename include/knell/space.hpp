#pragma once

#include <cstdint>

#include "knell/math.hpp"

namespace knell {

/// A game's axes and units. Positions, directions, velocities and rays are in this space. Plain lengths (ranges, radii,
/// sizes, measured distances) are always metres, so that sound files move between games.
struct Space {
  enum class Up : std::uint8_t { y, z };
  Up up = Up::y;
  bool left_handed = false;
  float metres_per_unit = 1;

  /// Into knell's own space: right-handed, Y up, metres.
  constexpr Vec3 direction_to_engine(Vec3 game) const {
    const float mirror = left_handed ? -1.0F : 1.0F;
    return up == Up::y ? Vec3{game.x, game.y, game.z * mirror} : Vec3{game.x, game.z, -game.y * mirror};
  }
  constexpr Vec3 direction_to_game(Vec3 own) const {
    const float mirror = left_handed ? -1.0F : 1.0F;
    return up == Up::y ? Vec3{own.x, own.y, own.z * mirror} : Vec3{own.x, -own.z * mirror, own.y};
  }
  constexpr Vec3 to_engine(Vec3 game) const { return direction_to_engine(game) * metres_per_unit; }
  constexpr Vec3 to_game(Vec3 own) const { return direction_to_game(own) / metres_per_unit; }

  friend constexpr bool operator==(const Space&, const Space&) = default;
};

}  // namespace knell
