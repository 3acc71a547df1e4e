#pragma once

#include "acoustics/edges.hpp"

namespace knell::acoustics {

/// Metres. A gap this wide is as good as a doorway, and a narrower one is a slit.
inline constexpr float doorway_width = 0.6F;

/// Tells a slit that is the only way through from one beside something that can be walked round, such as the hinge of
/// an open door, or a crate by a wall.
class Slits {
 public:
  explicit Slits(RayCaster& rays) : rays_(rays) {}

  /// Metres across the slit where it is widest, or across the way round the other side of a lip if that is more.
  float passage_at(const Edge& edge, const Gap& gap);
  void forget(const Box& box);

 private:
  struct Known {
    Vec3 middle{};
    float passage = 0;
  };

  RayCaster& rays_;
  FixedList<Known, 64> known_;
};

}  // namespace knell::acoustics
