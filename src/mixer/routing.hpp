#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "acoustics/arrival.hpp"
#include "knell/math.hpp"

namespace knell {

/// All the places that a sound can be sent, in order: speakers, reverbs, spatializers.
namespace outlet {
inline constexpr std::size_t speakers = 8;
inline constexpr std::size_t this_room = speakers;  ///< The listener's reverb and echoes.
inline constexpr std::size_t first_other_room = this_room + 1;
inline constexpr std::size_t planes = first_other_room + max_other_rooms;  ///< The outlets that are plain sums.
inline constexpr std::size_t first_ears = planes;
inline constexpr std::size_t ears = 2;  ///< One in use, and one to crossfade to.
inline constexpr std::size_t count = first_ears + ears;

/// A bit for each outlet.
using Mask = std::uint32_t;
inline constexpr Mask plane_mask = (1U << planes) - 1;
inline constexpr Mask speaker_mask = (1U << speakers) - 1;
inline constexpr Mask front_mask = 3;
}  // namespace outlet

/// Where a sound goes and how dull it is. The game thread works it out; the mixer glides to it.
struct Routing {
  std::array<float, outlet::count> gains{};
  float pole = 0;            ///< Of its low-pass; 0 is none.
  Vec3 direction{0, 0, -1};  ///< For a spatializer.
  float spread = 0;
  outlet::Mask mask = 0;  ///< The gains that have been set.

  /// Quicker than assigning a new one. The direction and spread count only once a spatializer is sent to.
  void clear() {
    gains.fill(0);
    pole = 0;
    mask = 0;
  }
  void send(std::size_t to, float gain) {
    gains[to] = gain;
    mask |= gain != 0 ? 1U << to : 0;
  }
};

}  // namespace knell
