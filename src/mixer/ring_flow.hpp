#pragma once

#include <cstdint>

#include "dsp/mix.hpp"
#include "mixer/fade.hpp"
#include "mixer/track_plan.hpp"

namespace knell {

/// Paces a track that reads from a ring which another thread fills: fades it out before the ring runs dry and holds it
/// until there is enough again. For a writer with its own clock, it is a jitter buffer: it bends the speed to match
/// that clock, and drops the backlog that a stall leaves.
class RingFlow {
 public:
  /// The gain over the next quantum, which would start at `frame` and move at `step`.
  dsp::Slope next(const TrackStart& start, std::int64_t frame, double step, int rate);
  /// Once it has faded out: the frame from which a supply with gaps is to go on.
  std::int64_t resume_at() const { return resume_at_; }
  /// A factor on the step.
  double speed() const { return 1 + bend_; }

 private:
  /// How the writer and the ring have fared over a couple of seconds.
  struct Window {
    float seconds = 0;
    float played = 0, pushed = 0, least_in_hand = 0;  // Frames of the source.
    int pushes = 0;
  };

  void follow_drift(float aim, float in_hand, float seconds);
  /// The frames to drop, at the end of a window that shows a backlog.
  float watch_backlog(float aim, float in_hand, float per_quantum, float seconds);

  Gate gate_;
  bool flowing_ = false, at_start_ = true;
  std::int64_t resume_at_ = 0;
  float waited_ = 0;  // Frames of the source.
  std::int64_t last_written_ = -1;
  float since_push_ = 1, usual_in_hand_ = -1, bend_ = 0;
  Window window_;
  float dropped_ = 0, since_drop_ = 0;  // Frames and seconds, until the drop has been judged.
  bool is_topped_up_ = false;
};

}  // namespace knell
