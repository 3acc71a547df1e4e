#pragma once

#include <array>
#include <span>

#include "acoustics/arrival.hpp"

namespace knell::acoustics {

/// Moves the room mix smoothly towards each new measurement, and keeps each echo in its slot. A `share` is how far to
/// go towards the target: 1 is all the way.
class RoomGlide {
 public:
  const RoomMix& mix() const { return mix_; }

  void glide_here(const RoomTail& tail, float share);
  void glide_echoes(std::span<const EchoTap> echoes, float share);
  /// Another room is heard from wherever its sounds are. `tails` have the reverb scale applied.
  void glide_others(const std::array<RoomTail, max_other_rooms>& tails, Vec3 listener,
                    std::span<const AcousticSource> sources, std::span<const Arrival> arrivals, float share);

 private:
  RoomMix mix_;
  std::array<Vec3, max_other_rooms>
      pulls_{};  ///< The mean direction of each room's sounds, shorter the more they differ.
  std::array<bool, max_other_rooms> was_fed_{};
};

}  // namespace knell::acoustics
