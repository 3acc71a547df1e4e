#include "mixer/ring_flow.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace knell {

dsp::Slope RingFlow::next(const TrackStart& start, std::int64_t frame, double step, int rate) {
  constexpr int fade_quanta = 2;
  const Supply& supply = start.supply;
  const bool complete = supply.ring->end() != endless;
  const std::int64_t written = supply.ring->written();
  const auto in_hand = static_cast<float>(written - frame);
  const auto per_quantum = static_cast<float>(step * dsp::quantum);
  // Enough to play this quantum and still fade out, with the resampler's look ahead.
  const float to_go_on = per_quantum * (fade_quanta + 1.25F) + 32;

  if (complete) {
    flowing_ = true;
  } else if (flowing_) {
    flowing_ = in_hand >= to_go_on;
    resume_at_ = written;
  } else if (in_hand >= to_go_on + per_quantum && (!supply.has_gaps || frame >= resume_at_)) {
    // What falls short of the latency still plays once it has waited that long, or a short phrase never would.
    waited_ += per_quantum;
    flowing_ = in_hand >= supply.latency || waited_ >= supply.latency;
  }
  if (flowing_) {
    waited_ = 0;
    if (at_start_) gate_.jump(true);
  }
  // A track that starts on time fades itself in if it has to, and a sound's own first sample is never faded.
  at_start_ = at_start_ && !flowing_ && frame <= start.timeline.first();

  if (supply.follows_drift) {
    const float seconds = static_cast<float>(dsp::quantum) / static_cast<float>(rate);
    const float aim = std::max(supply.latency, 4.0F * dsp::quantum);
    const std::int64_t pushed = last_written_ < 0 ? 0 : written - last_written_;
    last_written_ = written;
    since_push_ = pushed > 0 ? 0 : since_push_ + seconds;
    window_.pushed += static_cast<float>(pushed);
    window_.pushes += pushed > 0 ? 1 : 0;

    const float steady_in_hand = complete || !flowing_ ? -1 : in_hand;
    follow_drift(aim, steady_in_hand, seconds);
    if (const float backlog = watch_backlog(aim, steady_in_hand, per_quantum, seconds); backlog > 0) {
      flowing_ = false;
      resume_at_ = frame + static_cast<std::int64_t>(backlog);
      usual_in_hand_ = aim;
    }
  }
  return gate_.next(flowing_, fade_quanta);
}

void RingFlow::follow_drift(float aim, float in_hand, float seconds) {
  constexpr float most_bend = 0.01F;
  // A backlog that nothing adds to is a phrase pushed whole, not a fast clock.
  float wanted = 0;
  if (in_hand >= 0 && since_push_ < 0.5F) {
    if (usual_in_hand_ < 0) usual_in_hand_ = aim;
    // Averaging over two seconds keeps jitter out of the pitch.
    dsp::approach(usual_in_hand_, std::min(in_hand, 3 * aim), seconds / 2);
    wanted = std::clamp(2 * most_bend * (usual_in_hand_ / aim - 1), -most_bend, most_bend);
  }
  dsp::approach(bend_, wanted, seconds / 0.25F);
}

float RingFlow::watch_backlog(float aim, float in_hand, float per_quantum, float seconds) {
  constexpr float window_seconds = 1.5F;
  constexpr float least_backlog = 0.06F;  // Seconds. Bending the speed takes up less than this soon enough.
  if (dropped_ > 0) {
    // A backlog that is back straight after a drop is one that the game keeps up on purpose.
    since_drop_ += seconds;
    if (since_drop_ > 0.25F) is_topped_up_ = in_hand - aim > std::exchange(dropped_, 0.0F) / 2;
    window_ = {};
    return 0;
  }
  window_.least_in_hand = window_.seconds == 0 ? in_hand : std::min(window_.least_in_hand, in_hand);
  window_.seconds += seconds;
  window_.played += per_quantum;
  if (window_.seconds < window_seconds) return 0;

  const Window window = std::exchange(window_, {});
  const float backlog = window.least_in_hand - aim;
  const bool has_backlog = backlog * seconds > least_backlog * per_quantum;
  is_topped_up_ = is_topped_up_ && has_backlog;
  // Only a writer that keeps pace with the clock is live. Speech that is made ahead of time must all be heard.
  const bool keeps_pace = window.pushes >= 5 && std::abs(window.pushed / window.played - 1) < 0.12F;
  if (!has_backlog || !keeps_pace || is_topped_up_) return 0;
  since_drop_ = 0;
  return dropped_ = backlog;
}

}  // namespace knell
