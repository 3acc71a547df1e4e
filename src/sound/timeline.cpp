#include "sound/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "knell/random.hpp"

namespace knell {

Timeline::Timeline(std::int64_t first, std::int64_t last, std::optional<LoopRange> loop, std::int64_t crossfade)
    : first_(first), last_(last), exit_(first) {
  if (!loop || first >= last) return;
  start_ = std::max(loop->start, first);
  stop_ = std::min(loop->end, last);
  if (start_ >= stop_) {
    start_ = first;
    stop_ = last;
  }
  exit_ = endless;
  if (loop->ping_pong && stop_ - start_ > 2) {
    // The frames at which it turns are played once.
    period_ = 2 * (stop_ - start_ - 1);
    return;
  }
  crossfade_ = std::clamp<std::int64_t>(crossfade, 0, std::min(stop_ - start_, (stop_ - first) / 2));
  start_ = std::max(start_, first + crossfade_);
  period_ = stop_ - start_;
}

std::uint64_t Timeline::hash(std::uint64_t seed) const {
  for (const std::int64_t part : {first_, last_, start_, stop_, period_, crossfade_, exit_, skipped_})
    seed = Random{seed}.next() ^ static_cast<std::uint64_t>(part);
  return Random{seed}.next();
}

void Timeline::copy(const Run& run, const float* samples, const float* fading_in, std::span<float> out) const {
  switch (run.kind) {
    case Run::Kind::silent:
      std::ranges::fill(out, 0.0F);
      break;
    case Run::Kind::forward:
      std::copy_n(samples, out.size(), out.begin());
      break;
    case Run::Kind::backward:
      std::reverse_copy(samples + 1 - out.size(), samples + 1, out.begin());
      break;
    case Run::Kind::seam: {
      // The gains are the cosine and sine of an angle, which keeps the power, and each frame turns them a little.
      const double turn = std::numbers::pi / 2 / static_cast<double>(crossfade_);
      const double angle = turn * (static_cast<double>(run.at - (stop_ - crossfade_)) + 0.5);
      const double turn_cos = std::cos(turn), turn_sin = std::sin(turn);
      double falling = std::cos(angle), rising = std::sin(angle);
      for (std::size_t i = 0; i < out.size(); ++i) {
        out[i] = static_cast<float>(falling * samples[i] + rising * fading_in[i]);
        const double next = falling * turn_cos - rising * turn_sin;
        rising = rising * turn_cos + falling * turn_sin;
        falling = next;
      }
    }
  }
}

void Timeline::leave_loop(std::int64_t frame) {
  if (!loops()) return;
  frame = std::max(frame, first_);
  if (const Run run = run_at(frame); run.kind != Run::Kind::forward) frame += run.count;
  skipped_ = frame - in_sound(frame);
  exit_ = frame;
}

}  // namespace knell
