#include "mixer/ring_flow.hpp"

#include <algorithm>

namespace knell {

dsp::Slope RingFlow::next(const TrackStart& start, std::int64_t frame, double step, int rate) {
  constexpr int fade_quanta = 2;
  const bool complete = start.ring->end() != FrameRing::endless;
  const auto in_hand = static_cast<float>(start.ring->written() - frame);
  const auto per_quantum = static_cast<float>(step * dsp::quantum);
  // Enough to play this quantum and still fade out, with the resampler's look ahead.
  const float to_go_on = per_quantum * (fade_quanta + 1.25F) + 16;

  if (complete) {
    flowing_ = true;
  } else if (flowing_) {
    flowing_ = in_hand >= to_go_on;
    gap_at_ = frame + static_cast<std::int64_t>(in_hand);
  } else if (in_hand >= to_go_on + per_quantum) {
    // What falls short of the latency still plays once it has waited that long, or a short phrase never would.
    waited_ += per_quantum;
    flowing_ = in_hand >= start.ring_latency || waited_ >= start.ring_latency;
  }
  if (flowing_) {
    waited_ = 0;
    if (at_start_) gate_.jump(true);
  }
  // A track that starts on time fades itself in if it has to, and a sound's own first sample is never faded.
  at_start_ = at_start_ && !flowing_ && frame <= 0;
  if (start.live && start.live->follow_drift) follow_drift(start, complete || !flowing_ ? -1 : in_hand, rate);
  return gate_.next(flowing_, fade_quanta);
}

void RingFlow::follow_drift(const TrackStart& start, float in_hand, int rate) {
  constexpr float most_bend = 0.01F;
  const float seconds = static_cast<float>(dsp::quantum) / static_cast<float>(rate);
  const std::int64_t written = start.ring->written();
  since_push_ = last_written_ >= 0 && written != last_written_ ? 0 : since_push_ + seconds;
  last_written_ = written;

  // A backlog that nothing adds to is a phrase pushed whole, not a fast clock.
  float wanted = 0;
  if (in_hand >= 0 && since_push_ < 0.5F) {
    const float aim = std::max(start.ring_latency, 4.0F * dsp::quantum);
    if (usual_in_hand_ < 0) usual_in_hand_ = aim;
    // Averaging over two seconds keeps jitter out of the pitch.
    dsp::approach(usual_in_hand_, std::min(in_hand, 3 * aim), seconds / 2);
    wanted = std::clamp(2 * most_bend * (usual_in_hand_ / aim - 1), -most_bend, most_bend);
  }
  dsp::approach(bend_, wanted, seconds / 0.25F);
}

}  // namespace knell
