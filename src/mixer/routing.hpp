#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "acoustics/arrival.hpp"
#include "dsp/shelf.hpp"
#include "knell/math.hpp"

namespace knell {

/// All the places that a sound can be sent, in order: speakers, sends to rooms, spatializers.
namespace outlet {
inline constexpr std::size_t speakers = 8;
inline constexpr std::size_t first_reverb = speakers;
inline constexpr std::size_t echoes = first_reverb + max_reverbs;  ///< Those of a room that is set by hand.
inline constexpr std::size_t first_reflections = echoes + 1;
inline constexpr std::size_t planes = first_reflections + max_reflected_sounds;  ///< The outlets that are plain sums.
inline constexpr std::size_t first_ears = planes;
inline constexpr std::size_t ears = 2;  ///< One in use, and one to crossfade to.
inline constexpr std::size_t count = first_ears + ears;

/// A bit for each outlet.
using Mask = std::uint32_t;
inline constexpr Mask plane_mask = (1U << planes) - 1;
inline constexpr Mask speaker_mask = (1U << speakers) - 1;
inline constexpr Mask send_mask = plane_mask & ~speaker_mask;
inline constexpr Mask reverb_mask = ((1U << max_reverbs) - 1) << first_reverb;
inline constexpr Mask front_mask = 3;
}  // namespace outlet

template <class Visit>
void for_each_outlet(outlet::Mask mask, Visit&& visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<std::size_t>(std::countr_zero(mask)));
}

/// Where a sound goes and how dull it is. The game thread works it out; the mixer glides to it.
struct Routing {
  outlet::Mask mask = 0;  ///< The gains that have been set. The rest are 0.
  dsp::Shelf shelf{};
  float air = 0;             ///< The variance of a `GaussianFilter` before that, for a far sound.
  float filtered_sends = 0;  ///< From 0 to 1: how far the sends are taken after the shelf, not before it.
  /// Reverbs also get this much, which may be negative, of what a one-pole low-pass with `treble_pole` would take out.
  float extra_treble = 0, treble_pole = 0;
  std::array<float, outlet::count> gains{};
  Vec3 direction{0, 0, -1};  ///< For a spatializer.
  float spread = 0;

  /// Quicker than assigning a new one. The direction and spread count only once a spatializer is sent to.
  void clear() {
    gains[0] = gains[1] = 0;
    for_each_outlet(mask & ~outlet::front_mask, [&](std::size_t to) { gains[to] = 0; });
    shelf = {};
    air = filtered_sends = extra_treble = 0;
    mask = 0;
  }
  void send(std::size_t to, float gain) {
    gains[to] = gain;
    mask |= gain != 0 ? 1U << to : 0;
  }
  void scale_sends(float factor) {
    for (std::size_t to = outlet::speakers; to < outlet::planes; ++to) gains[to] *= factor;
    if (factor == 0) mask &= ~outlet::send_mask;
  }
};

}  // namespace knell
