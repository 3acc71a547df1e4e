#pragma once

#include <algorithm>
#include <cmath>

#include "acoustics/fixed_list.hpp"
#include "acoustics/vectors.hpp"

namespace knell::acoustics {

struct Doorway {
  Vec3 middle{};
  Vec3 normal{};  ///< Of the wall that it is in, on the side that it was seen from.
  float width = 0;
  bool parts_rooms = false;  ///< It is a small hole in a long wall, not a corridor's mouth or a gap between pillars.
  bool measured_this_round = false;

  /// The test is made just inside the wall, where only what really goes through can reach, so it can be generous.
  bool is_crossed_by(Vec3 from, Vec3 to) const {
    const float before = dot(from - middle, normal) + 0.04F, after = dot(to - middle, normal) + 0.04F;
    if (before * after >= 0) return false;
    const Vec3 offset = lerp(from, to, before / (before - after)) - middle;
    return length(flattened(offset)) < width / 2 + 0.6F && std::abs(offset.y) < 2.5F;
  }
};

using Doorways = FixedList<Doorway, 12>;

inline bool leaves_room(const Doorways& doorways, Vec3 from, Vec3 to) {
  return std::ranges::any_of(doorways,
                             [&](const Doorway& door) { return door.parts_rooms && door.is_crossed_by(from, to); });
}

}  // namespace knell::acoustics
