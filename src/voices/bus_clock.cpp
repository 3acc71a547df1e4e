#include "voices/bus_clock.hpp"

#include <algorithm>
#include <cmath>

namespace knell {

void BusClock::update(std::uint64_t now, std::uint64_t next, double speed, bool paused, int glide_quanta,
                      TimedGlide timed, double timed_speed) {
  const double time = time_at(now), reached = speed_of((now - frame_) / dsp::quantum);
  // Tracks that start afresh, as all do after a pause, start at their speed.
  const bool glides = !paused && !paused_ && now > 0 && std::abs(reached - speed) > 1e-9;
  elapsed_ = time - time_;
  time_ = time;
  frame_ = now;
  speed_before_ = reached;
  speed_ = speed;
  glide_quanta_ = glides ? glide_quanta : 0;
  timed_ = timed;
  timed_speed_ = timed_speed;
  steady_from_ = std::max(glide_quanta_, timed ? (timed.end - now) / dsp::quantum + 1 : 0);
  paused_ = paused;
  next_ = whole(time_at(next));
}

double BusClock::speed_of(std::uint64_t quantum) const {
  if (const std::uint64_t end = frame_ + quantum * dsp::quantum; timed_ && end > timed_.start)
    return std::lerp(speed_of((timed_.start - frame_) / dsp::quantum), timed_speed_, double{timed_.progress(end)});
  if (quantum >= glide_quanta_) return speed_;
  return std::lerp(speed_before_, speed_, static_cast<double>(quantum) / static_cast<double>(glide_quanta_));
}

double BusClock::time_if_running(std::uint64_t frame) const {
  std::uint64_t left = frame - std::min(frame, frame_);
  double time = time_;
  for (std::uint64_t quantum = 1; quantum < steady_from_; ++quantum) {
    const std::uint64_t frames = std::min<std::uint64_t>(left, dsp::quantum);
    time += static_cast<double>(frames) * speed_of(quantum);
    left -= frames;
  }
  return time + static_cast<double>(left) * (timed_ ? timed_speed_ : speed_);
}

std::uint64_t BusClock::frame_at(double time) const {
  double left = time - time_;
  if (left <= 0) return frame_;
  if (paused_) return never;
  std::uint64_t quantum = 1;
  for (; quantum < steady_from_ && left > dsp::quantum * speed_of(quantum); ++quantum)
    left -= dsp::quantum * speed_of(quantum);
  return std::min(never, frame_ + (quantum - 1) * dsp::quantum + whole(left / speed_of(quantum)));
}

Fade BusClock::stretched(Fade fade) const {
  const auto start = static_cast<double>(fade.start);
  const double frames_ago = (time_ - start) / speed_;
  fade.from = frames_ago > static_cast<double>(frame_) ? fade.at(whole(time_)) : fade.from;
  // A fade under way keeps its start, so that the mixer sees the same fade in plan after plan.
  fade.start =
      frames_ago > 0 && frames_ago <= static_cast<double>(frame_) ? frame_ - whole(frames_ago) : frame_at(start);
  fade.end = frame_at(static_cast<double>(fade.end));
  return fade;
}

}  // namespace knell
