#pragma once

#include <cstdint>
#include <optional>

#include "knell/samples.hpp"
#include "sound/frame_ring.hpp"

namespace knell {

/// How a voice's frames, which count on through every pass of a loop, lie in its sound.
class Timeline {
 public:
  Timeline() = default;
  Timeline(std::int64_t frames, std::optional<LoopRange> loop)
      : stop_(loop ? loop->end : frames), loop_frames_(loop ? loop->end - loop->start : 0) {}

  bool loops() const { return loop_frames_ > 0; }
  /// The voice's frame after its last, or `FrameRing::endless`.
  std::int64_t end() const { return loops() ? FrameRing::endless : stop_; }
  /// The sound's frame at which playing stops or jumps back.
  std::int64_t stop() const { return stop_; }
  /// The first frame of the sound that will be heard again, for a voice that is at `frame`.
  std::int64_t earliest_ahead(std::int64_t frame) const {
    return loops() && frame > stop_ - loop_frames_ ? stop_ - loop_frames_ : frame;
  }

  std::int64_t in_sound(std::int64_t frame) const {
    return frame < stop_ || !loops() ? frame : stop_ - loop_frames_ + (frame - stop_) % loop_frames_;
  }

 private:
  std::int64_t stop_ = 0, loop_frames_ = 0;
};

}  // namespace knell
