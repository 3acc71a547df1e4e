#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "acoustics/edges.hpp"

namespace knell::acoustics {

/// A door, window or hatch: the rectangle of air in its frame.
struct Opening {
  Vec3 middle{}, normal{}, across{}, along{};
  float width = 0, height = 0;  ///< Metres across and along. 0 in a free slot.

  float area() const { return width * height; }
  /// Metres in front of it.
  float depth_of(Vec3 point) const { return dot(point - middle, normal); }
  bool is_crossed_by(Vec3 from, Vec3 to) const {
    const float before = depth_of(from), after = depth_of(to);
    return before * after < 0 && frames(lerp(from, to, before / (before - after)));
  }
  /// The point is within it, seen square on.
  bool frames(Vec3 point) const {
    return 2 * std::abs(dot(point - middle, across)) < width && 2 * std::abs(dot(point - middle, along)) < height;
  }
  /// The share of all directions from a point that it fills.
  float share_from(Vec3 point) const;

  friend bool operator==(const Opening&, const Opening&) = default;
};

using OpeningId = std::uint8_t;
inline constexpr std::size_t max_openings = 128;

/// The openings that a level's known edges frame. Each is listed once, and keeps its slot for as long as it lasts.
class Openings {
 public:
  const Opening& operator[](OpeningId id) const { return slots_[id]; }
  std::span<const Opening> slots() const { return slots_; }

  bool is_behind(const Edges& edges) const { return revision_ != edges.revision(); }
  /// Returns the middles of those that have come or gone.
  FixedList<Vec3, 2 * max_openings> catch_up_with(const Edges& edges);

 private:
  FixedList<Opening, max_openings> slots_;
  std::uint32_t revision_ = 0;
};

/// The openings that are nearest to one place, in that order.
class NearOpenings {
 public:
  struct Near {
    OpeningId id = 0;
    float distance_squared = 0;  ///< To its nearest point.
  };

  NearOpenings() = default;
  /// Those within so many metres.
  NearOpenings(const Openings& all, Vec3 place, float reach);

  std::span<const Near> list() const { return near_; }
  /// Calls `visit` with the id of each that a line crosses.
  template <class Visit>
  void for_each_crossed(const Openings& all, Vec3 from, Vec3 to, Visit visit) const {
    const float furthest = std::max(distance_squared(from, place_), distance_squared(to, place_));
    for (const Near& near : near_) {
      if (near.distance_squared > furthest) return;
      if (all[near.id].is_crossed_by(from, to)) visit(near.id);
    }
  }
  /// The share of a line that comes before any of them.
  float share_before(const Openings& all, Vec3 from, Vec3 to) const {
    float share = 1;
    for_each_crossed(all, from, to, [&](OpeningId id) {
      share = std::min(share, all[id].depth_of(from) / (all[id].depth_of(from) - all[id].depth_of(to)));
    });
    return share;
  }

 private:
  Vec3 place_{};
  FixedList<Near, 12> near_;
};

}  // namespace knell::acoustics
