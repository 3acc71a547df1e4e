#pragma once

#include <cstdint>

#include "dsp/mix.hpp"
#include "mixer/fade.hpp"
#include "mixer/plan.hpp"

namespace knell {

/// Paces a track that reads from a ring: fades it out before the ring runs dry, holds it until there is enough again,
/// and bends a live sound's speed to match its writer's clock.
class RingFlow {
 public:
  /// The gain over the next quantum, which would start at `frame` and move at `step`.
  dsp::Slope next(const TrackStart& start, std::int64_t frame, double step, int rate);
  /// The frame at which the ring last ran dry.
  std::int64_t gap_at() const { return gap_at_; }
  /// A factor on the step.
  double speed() const { return 1 + bend_; }

 private:
  void follow_drift(const TrackStart& start, float in_hand, int rate);

  Gate gate_;
  bool flowing_ = false, at_start_ = true;
  std::int64_t gap_at_ = 0;
  float waited_ = 0;  // Frames of the source.
  std::int64_t last_written_ = -1;
  float since_push_ = 1, usual_in_hand_ = -1, bend_ = 0;
};

}  // namespace knell
