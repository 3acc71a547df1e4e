#include "mixer/track.hpp"

#include <hwy/base.h>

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
  stage_ = Stage::waiting;
  stereo_ = start.ring != nullptr ? start.ring->channels() == 2 : !start.clip[1].empty();
}

void Track::mix(const TrackPlan& plan, Quantum& quantum) {
  if (stage_ == Stage::waiting && plan.open && source_.start_frame < quantum.now + dsp::quantum) start(plan, quantum);
  if (stage_ == Stage::playing)
    play(plan, quantum);
  else if (stage_ == Stage::lingering)
    linger(plan, quantum);
  else if (!plan.open)
    stage_ = Stage::finished;
}

HWY_NOINLINE void Track::start(const TrackPlan& plan, const Quantum& quantum) {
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
  step_ = quantum.share == 1 ? plan.step : step_ + (plan.step - step_) * quantum.share;
  dsp::Slope level =
      volume_.next(plan.volume, quantum.now, quantum.glide_quanta) * gate_.next(plan.open, quantum.glide_quanta);
  double speed = step_;
  if (source_.ring != nullptr) {
    const dsp::Slope flow = flow_.next(source_, cursor_.frame, speed, quantum.rate);
    if (flow.from == 0 && flow.to == 0) {
      starve(plan, quantum);
      return;
    }
    level = level * flow;
    speed *= flow_.speed();
  }
  const dsp::Step step = fixed_step(speed);
  const dsp::Resampler::Job job{cursor_, step, dsp::Resampler::method_for(cursor_, step), source_.long_taps};

  if (stereo_ && !source_.spatial) {
    for (const int channel : {0, 1})
      router_.send_side(channel, resample(channel, job, quantum), level, plan.routing, quantum);
  } else {
    router_.send(resample(stereo_ ? both_channels : 0, job, quantum), level, plan.routing, quantum);
  }
  method_ = job.method;
  lead_in_ = 0;
  may_skip_ = 0;
  cursor_.advance(step, dsp::quantum);
  // The ring keeps enough behind its reader for the span that still waits in the batch.
  if (source_.ring != nullptr) source_.ring->move_to(cursor_.frame);
  if (is_over(plan.open)) stage_ = Stage::lingering;
}

HWY_NOINLINE void Track::starve(const TrackPlan& plan, Quantum& quantum) {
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

HWY_NOINLINE void Track::linger(const TrackPlan& plan, Quantum& quantum) {
  // The low-pass may still be ringing, unless the track was faded out.
  const float level = gate_.is_shut() || (stereo_ && !source_.spatial) ? 0 : volume_.value();
  const dsp::Slope fade{lingered_ == 0 ? level : 0, 0};
  router_.send(dsp::silence.data(), fade, plan.routing, quantum);
  if (++lingered_ > quantum.linger_quanta) stage_ = Stage::finished;
}

const float* Track::resample(int channel, const dsp::Resampler::Job& job, Quantum& quantum) {
  float* out = quantum.batch.block();
  const bool plain =
      job.method <= dsp::Resampler::unfiltered && job.method == method_ && lead_in_ == 0 && channel != both_channels;
  const float* in_place = plain ? find_in_source(source_, channel, dsp::Resampler::span_of(job)) : nullptr;
  if (in_place == nullptr) {
    resample_at_once(channel, job, quantum, out);
    return out;
  }
  if (job.method == dsp::Resampler::copy) return in_place;
  quantum.batch.interpolate(dsp::Resampler::interpolation_of(job, in_place, out));
  return out;
}

HWY_NOINLINE void Track::resample_at_once(int channel, const dsp::Resampler::Job& job, Quantum& quantum, float* out) {
  const auto read = [&](dsp::Resampler::Span span) { return read_source(source_, channel, span, quantum); };
  quantum.resampler.run(job, read, out);
  if (job.method != method_) {
    quantum.resampler.run(dsp::Resampler::nearest_job(job, method_), read, quantum.faded_out.data());
    dsp::scale(out, {0, 1}, out);
    dsp::mix(quantum.faded_out.data(), {out, {1, 0}});
  }
  std::fill_n(out, lead_in_, 0.0F);
}

}  // namespace knell
