#pragma once

#include <cstddef>
#include <span>

#include "acoustics/arrival.hpp"
#include "acoustics/fixed_list.hpp"
#include "acoustics/ray_caster.hpp"
#include "acoustics/surfaces.hpp"
#include "knell/acoustics.hpp"

namespace knell::acoustics {

inline constexpr std::size_t max_walls = 8;
/// Metres that a sound may be inside a solid without being muffled by it.
inline constexpr float deepest_embedding = 0.12F;

/// What lies on the straight line from the listener to a sound.
struct WallScan {
  FixedList<Wall, max_walls> walls{};
  float first_met = 0;  ///< Metres from the listener to the first wall, or to a post that is too narrow to muffle.
  Vec3 lift{};          ///< Moves a sound that is on or just inside a surface out into the air.
  RayCaster::Thicket thicket{};
};

WallScan scan_walls(RayCaster& rays, Vec3 listener, Vec3 source);
/// Moves a sound that is on the ground, or up to 0.2 m under it, out into the air.
Vec3 lift_from_ground(RayCaster& rays, Vec3 source);

/// The amplitude that passes in each band, and as one figure before its low-pass.
struct Transmission {
  Bands bands = all_bands(1);
  float gain = 1;

  /// A lenient wall's gain, with the low-pass that goes with it.
  static Transmission of(float gain);
  /// At 1 kHz; 0 if there is no wall.
  float energy_passed() const { return gain < 1 ? squared(bands[band_1khz]) : 0; }
};

/// `physical` gives the built-in materials their real transmission loss.
Transmission transmission_of(std::span<const Wall> walls, const Surfaces& surfaces, bool physical);
Bands transmission_of(const RayCaster::Thicket& thicket, const Surfaces& surfaces);

}  // namespace knell::acoustics
