#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "acoustics/arrival.hpp"
#include "knell/math.hpp"

namespace knell {

/// The line that a sound lies along, or the box that it fills. All points count from the sound's position.
struct Extent {
  /// A listener under a roof hears an outdoor volume from `spot`, in the open.
  struct Shelter {
    std::optional<Vec3> spot{};
    Vec3 searched_from{};
    int misses = 0;  ///< Tries since the last that found a better spot.
  };

  std::vector<Vec3> line{};  ///< Empty for a box.
  Vec3 low{}, high{};
  bool outdoors = false;
  float until_survey = 0;  ///< Seconds until `outdoors` is looked at again.
  std::array<Shelter, max_acoustic_listeners> shelters{};

  Vec3 nearest(Vec3 from) const;
  /// The mean of the directions in which it is heard, which is the shorter the wider it looks. It fades to nothing
  /// within `radius` of it, so that it never flips.
  Vec3 mean_direction(Vec3 from, float radius) const;
};

}  // namespace knell
