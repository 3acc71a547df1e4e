#pragma once

#include <vector>

#include "knell/scene.hpp"

namespace knell::scene_run {

/// An action whose times are rounded to frames, so that they compare exactly with those of updates.
struct TimedAction {
  SceneAction action;
  double start = 0, end = 0;
};

/// Three numbers over time: a steady drift, and even shifts that may overlap. Shifts are added in order of time, a
/// little ahead of it, so that a sound that is about to start already knows where it will be.
class Track {
 public:
  explicit Track(Vec3 origin = {}, Vec3 drift = {}) : origin_(origin), drift_(drift) {}

  Vec3 at(double time) const;
  /// A jump has none.
  Vec3 velocity(double time) const;
  bool is_still() const { return shifts_.empty() && drift_ == Vec3{}; }

  void shift_by(Vec3 by, double start, double end);
  /// Cuts short the shifts that are under way.
  void shift_to(Vec3 to, double start, double end);
  /// Makes at `now` each jump that is due by `until`.
  void jump_early(double now, double until);
  /// Nothing before this time will be asked for again.
  void forget_before(double time);

 private:
  struct Shift {
    Vec3 by;
    double start, end;
    float share(double time) const;
  };
  Vec3 origin_, drift_;
  std::vector<Shift> shifts_;
};

/// Where something is and which way it faces.
class Motion {
 public:
  explicit Motion(Vec3 position, Vec3 velocity = {}, Vec3 forward = {0, 0, -1});

  /// Takes a move or a turn.
  void add(const TimedAction& timed);
  void jump_early(double now, double until);
  void forget_before(double time);
  bool is_still() const { return place_.is_still() && heading_.is_still(); }

  Vec3 position(double time) const { return place_.at(time); }
  Vec3 velocity(double time) const { return place_.velocity(time); }
  Vec3 forward(double time) const;
  /// The quaternion that takes -Z to `forward()` without rolling.
  Quaternion rotation(double time) const;

 private:
  Track place_;
  Track heading_;  ///< Yaw to the left in x, and pitch upward in y; radians.
};

}  // namespace knell::scene_run
