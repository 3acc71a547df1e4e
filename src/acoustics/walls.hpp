#pragma once

#include <cstddef>
#include <cstdint>

#include "acoustics/arrival.hpp"
#include "acoustics/fixed_list.hpp"
#include "acoustics/ray_caster.hpp"
#include "acoustics/surfaces.hpp"
#include "base/wall_cutoff.hpp"
#include "knell/acoustics.hpp"

namespace knell::acoustics {

inline constexpr std::size_t max_walls = 8;
/// Metres that a sound may be inside a solid without being muffled by it.
inline constexpr float deepest_embedding = 0.12F;

struct Muffling {
  float gain = 1;
  float cutoff_hz = clear_cutoff_hz;

  static Muffling of(float transmission) { return {transmission, wall_cutoff_hz(transmission)}; }
};

/// What lies on the straight line from the listener to a sound.
struct WallScan {
  FixedList<Wall, max_walls> walls{};
  std::uint8_t obstacles = 0;  ///< Walls, and posts that are too narrow to muffle.
  float first_met = 0;         ///< Metres from the listener to the first of them.
  Vec3 lift{};                 ///< Moves a sound that is on or just inside a surface out into the air.
};

inline constexpr int always_look_for_posts = -1;

/// Looking for posts costs rays, so it is left out if the scan finds as many obstacles as `known_walls`.
WallScan scan_walls(RayCaster& rays, const Surfaces& surfaces, Vec3 listener, Vec3 source,
                    int known_walls = always_look_for_posts);

Muffling muffling_of(const WallScan& scan, const Surfaces& surfaces);

}  // namespace knell::acoustics
