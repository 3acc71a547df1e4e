#pragma once

#include <array>
#include <vector>

#include "acoustics/decay_meter.hpp"

namespace knell::acoustics {

/// Measures the rooms round the points that a tool asks about. That takes milliseconds, so once many have been asked,
/// a point shares the figures of a measured one that is near it in the same room.
class RoomSurvey {
 public:
  RoomFigures room_at(RayCaster& rays, Vec3 position, BodyId body);
  /// For whenever the level may have changed.
  void forget() { measured_.clear(); }

 private:
  /// A point and how far it sees, level and all round.
  struct Outlook {
    Outlook(RayCaster& rays, Vec3 from);
    /// True anywhere in an open room, but not from behind a door, however near.
    bool is_mostly_seen_from(RayCaster& rays, Vec3 other) const;
    /// A step away from near walls, since a door in them cannot be seen from alongside.
    Vec3 clear_of_walls(RayCaster& rays) const;

    Vec3 position;
    std::array<Vec3, 16> landmarks{};
  };
  struct Measured {
    Outlook outlook;
    BodyId body = 0;
    RoomFigures figures{};
  };

  const Measured* neighbour_of(RayCaster& rays, const Outlook& outlook, BodyId body) const;

  std::vector<Measured> measured_;
};

}  // namespace knell::acoustics
