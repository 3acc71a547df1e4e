#pragma once

#include <cstdint>

#include "mixer/fade.hpp"

namespace knell {

/// A bus's own time, in frames: it runs at the bus's pitch and stands still while the bus is paused. Whatever waits or
/// fades keeps a moment of this time, and asks in each update where that now falls on the engine's clock.
class BusClock {
 public:
  /// Later than any frame, with room to add to it.
  static constexpr std::uint64_t never = UINT64_MAX / 2;

  /// A time to the nearest frame, as fades keep it.
  static std::uint64_t whole(double time) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and quicker than a call for every voice.
    return time < static_cast<double>(never) ? static_cast<std::int64_t>(time + 0.5) : never;
  }

  /// Moves on to the engine's frame `now`, and from there takes up `speed` over `glide_quanta`, as its tracks do.
  /// If there is a `timed` glide, that leads on to `timed_speed`.
  void update(std::uint64_t now, std::uint64_t next, double speed, bool paused, int glide_quanta, TimedGlide timed,
              double timed_speed);

  /// The time at the last update, how far that was from the one before, and about where the next will fall.
  double now() const { return time_; }
  double elapsed() const { return elapsed_; }
  std::uint64_t next() const { return next_; }

  /// The time at a frame of the engine's, if nothing changes. A frame that has passed gives `now()`.
  double time_at(std::uint64_t frame) const { return paused_ ? time_ : time_if_running(frame); }
  /// The same, as if a paused bus resumed now.
  double time_if_running(std::uint64_t frame) const;
  /// The engine's frame at a time, if nothing changes. A time that has passed gives the last update's frame, and while
  /// the bus is paused any later one gives `never`.
  std::uint64_t frame_at(double time) const;

  /// A fade in this time, as the mixer needs it.
  Fade in_engine_frames(const Fade& fade) const {
    return static_cast<double>(fade.end) <= time_ ? Fade::steady(fade.to) : stretched(fade);
  }

 private:
  /// Of the quantum that is so many after the last update's, counting from 1.
  double speed_of(std::uint64_t quantum) const;
  Fade stretched(Fade fade) const;

  std::uint64_t frame_ = 0, next_ = 0;
  double time_ = 0, elapsed_ = 0;
  double speed_before_ = 1, speed_ = 1, timed_speed_ = 1;
  TimedGlide timed_{};
  std::uint64_t glide_quanta_ = 0, steady_from_ = 0;  // The second is the first quantum with the last speed.
  bool paused_ = false;
};

}  // namespace knell
