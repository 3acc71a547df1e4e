#pragma once

#include "acoustics/edges.hpp"

namespace knell::acoustics {

/// Metres. A gap this wide is as good as a doorway, and a narrower one is a slit.
inline constexpr float doorway_width = 0.6F;

/// Tells a slit that is the only way through from one beside something that can be walked round, such as the hinge of
/// an open door, or a crate by a wall.
class Slits {
 public:
  struct Passage {
    float metres = endless;
    bool may_be_more = false;  ///< There were too few rays to look for a way round.
  };

  explicit Slits(RayCaster& rays) : rays_(rays) {}

  /// Across the slit where it is widest, or across the way round the other side of a lip if that is more.
  Passage passage_at(const Edge& edge, const Gap& gap);
  /// Stops the crack beside this edge where a line goes through it, unless that is done already.
  void plug(const Edge& edge, Vec3 from, Vec3 to, float share);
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
