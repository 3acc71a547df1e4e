#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "clip.hpp"

namespace knell::animation {

using FeetPose = std::array<FootPose, 2>;

/// A clip's feet at even times from its start to its end, with the ground that they imply.
struct FootTrack {
  std::vector<FeetPose> frames{};
  double frame_seconds = 0;
  Vec3 up{};
  float leg = 0;  ///< The scale of its lengths.
};

FootTrack track_feet(const SkeletonClip& clip, const Legs& legs);
/// Whether the feet end as they began, relative to each other and the ground.
bool is_cycle(const FootTrack& track);
/// Skips the reference pose that motion capture often has in its first frame.
std::size_t first_moving_frame(const FootTrack& track);

}  // namespace knell::animation
