#pragma once

#include <vector>

#include "acoustics/decay_meter.hpp"

namespace knell::acoustics {

/// Measures the rooms round the points that a tool asks about. That takes milliseconds, so once many have been asked,
/// a point shares the figures of a measured one that is near it in the same room.
class RoomSurvey {
 public:
  RoomFigures room_at(RayCaster& rays, const Surfaces& surfaces, Vec3 position, BodyId body);
  /// For whenever the level may have changed.
  void forget() { measured_.clear(); }

 private:
  struct Measured {
    Vec3 position{};
    BodyId body = 0;
    Doorways doorways{};
    RoomFigures figures{};
  };

  static Measured measure(RayCaster& rays, const Surfaces& surfaces, Vec3 position, BodyId body);
  const Measured* neighbour_of(RayCaster& rays, Vec3 position, BodyId body) const;

  std::vector<Measured> measured_;
};

}  // namespace knell::acoustics
