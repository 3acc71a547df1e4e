#include "mixer/track.hpp"

#include <hwy/cache_control.h>

#include <algorithm>

#include "mixer/source_reader.hpp"

namespace knell {
namespace {

dsp::Step fixed_step(double step) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and quicker than a call for every voice.
  return static_cast<dsp::Step>(static_cast<std::int64_t>(std::min(step, dsp::largest_step) * 0x1p32 + 0.5));
}

}  // namespace

void Track::begin(const TrackStart& start, std::uint32_t serial) {
  *this = {};
  source_ = start;
  serial_ = serial;
  cursor_ = start.cursor;
  job_.long_taps = start.long_taps;
  stage_ = Stage::waiting;
  stereo_ = (start.clip != nullptr ? start.clip->played_channels() : start.ring->channels()) == 2;
}

void Track::prepare(const TrackPlan& plan, const Quantum& quantum) {
  if (stage_ == Stage::waiting && plan.open && source_.start_frame < quantum.now + dsp::quantum) start(plan, quantum);
  if (stage_ != Stage::playing) return;

  step_ = quantum.share == 1 ? plan.step : step_ + (plan.step - step_) * quantum.share;
  level_ = volume_.next(plan.volume, quantum.now, quantum.glide_quanta) * gate_.next(plan.open, quantum.glide_quanta);
  double step = step_;
  if (source_.ring != nullptr) {
    const dsp::Slope flow = flow_.next(source_, cursor_.frame, step, quantum.rate);
    starved_ = flow.from == 0 && flow.to == 0;
    level_ = level_ * flow;
    step *= flow_.speed();
  }
  job_.cursor = cursor_;
  job_.step = fixed_step(step);
  job_.method = dsp::Resampler::method_for(cursor_, job_.step);

  in_place_ = find_in_source(source_, 0, quantum.resampler.span_of(job_));
  // Not a function of its own, since g++ takes one that only prefetches to do nothing, and drops the call.
  constexpr std::size_t floats_per_line = 16;
  if (in_place_ != nullptr)
    for (std::size_t i = 0; i <= dsp::quantum + floats_per_line; i += floats_per_line) hwy::Prefetch(in_place_ + i);
}

void Track::mix(const TrackPlan& plan, Quantum& quantum) {
  if (stage_ == Stage::playing)
    starved_ ? starve(plan, quantum) : play(plan, quantum);
  else if (stage_ == Stage::lingering)
    linger(plan, quantum);
  else if (!plan.open)
    stage_ = Stage::finished;
}

void Track::start(const TrackPlan& plan, const Quantum& quantum) {
  stage_ = Stage::playing;
  step_ = plan.step;
  // A sound's own first sample is not faded; any other is.
  gate_.jump(cursor_.frame == 0 && cursor_.fraction == 0);
  volume_.jump(plan.volume, quantum.now);
  router_.jump(plan.routing, plan.slot);
  lead_in_ = static_cast<std::uint32_t>(std::max(source_.start_frame, quantum.now) - quantum.now);
  cursor_.advance(fixed_step(step_), -std::int64_t{lead_in_});
  // Past half a second the disk is in trouble, and losing more of the sound would be worse than being late.
  may_skip_ = source_.keeps_time ? quantum.rate / 2 : 0;
  skip(static_cast<std::int64_t>(quantum.now + lead_in_ - source_.start_frame));
  method_ = dsp::Resampler::method_for(cursor_, fixed_step(step_));
}

void Track::skip(std::int64_t frames) {
  frames = std::min(frames, may_skip_);
  may_skip_ -= frames;
  cursor_.advance(fixed_step(step_), frames);
}

void Track::play(const TrackPlan& plan, Quantum& quantum) {
  if (stereo_ && !source_.spatial) {
    for (const int channel : {0, 1})
      router_.send_side(channel, resample(channel, quantum), level_, plan.routing, quantum);
  } else {
    router_.send(resample(stereo_ ? both_channels : 0, quantum), level_, plan.routing, quantum);
  }
  method_ = job_.method;
  lead_in_ = 0;
  may_skip_ = 0;
  cursor_.advance(job_.step, dsp::quantum);
  if (source_.ring != nullptr) source_.ring->move_to(cursor_.frame);
  if (is_over(plan.open)) stage_ = Stage::lingering;
}

void Track::starve(const TrackPlan& plan, Quantum& quantum) {
  router_.send(dsp::silence.data(), {}, plan.routing, quantum);
  lead_in_ = 0;
  skip(dsp::quantum);
  // What a game pushes after a gap need not join on, so the last milliseconds before the gap are not kept for then.
  const std::int64_t resume_at = source_.live != nullptr ? flow_.gap_at() : 0;
  if (cursor_.frame < resume_at) cursor_ = {resume_at};
  source_.ring->move_to(cursor_.frame);
  if (!plan.open || source_.ring->abandoned()) stage_ = Stage::lingering;
}

bool Track::is_over(bool open) const {
  if (!open && gate_.is_shut()) return true;
  const std::int64_t end = source_.ring != nullptr ? source_.ring->end() : source_.timeline.end();
  // The resampler's filters ring on for up to this many frames past the last.
  return cursor_.frame >= end && static_cast<double>(cursor_.frame - end) >= 8 + 16 * step_;
}

void Track::linger(const TrackPlan& plan, Quantum& quantum) {
  // The low-pass may still be ringing, unless the track was faded out.
  const float level = gate_.is_shut() || (stereo_ && !source_.spatial) ? 0 : volume_.value();
  const dsp::Slope fade{lingered_ == 0 ? level : 0, 0};
  router_.send(dsp::silence.data(), fade, plan.routing, quantum);
  if (++lingered_ > quantum.linger_quanta) stage_ = Stage::finished;
}

const float* Track::resample(int channel, Quantum& quantum) {
  const auto run = [&](const dsp::Resampler::Job& job, dsp::Block& out) {
    return quantum.resampler.run(job, read_source(source_, channel, quantum.resampler.span_of(job), quantum), out);
  };
  const float* block = channel == 0 && in_place_ != nullptr ? quantum.resampler.run(job_, in_place_, quantum.resampled)
                                                            : run(job_, quantum.resampled);
  if (job_.method == method_ && lead_in_ == 0) return block;

  float* out = quantum.resampled.data();
  if (job_.method == method_) {
    std::copy_n(block, dsp::quantum, quantum.crossfaded.data());
    out = quantum.crossfaded.data();
  } else {
    dsp::scale(block, {0, 1}, out);
    dsp::mix(run(dsp::Resampler::nearest_job(job_, method_), quantum.crossfaded), dsp::Route{out, {1, 0}});
  }
  std::fill_n(out, lead_in_, 0.0F);
  return out;
}

}  // namespace knell
