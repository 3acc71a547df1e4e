#include "mixer/track.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <cmath>

#include "sound/generator.hpp"

namespace knell {
namespace {

/// Output frames before its start at which a track looks for an end to join, and then begins, so that its filters ring
/// in as the other's ring out. Ends are noted twice as early.
constexpr std::uint64_t join_ahead = 3 * dsp::quantum;

dsp::Step fixed_step(double step) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and quicker than a call for every voice.
  return static_cast<dsp::Step>(static_cast<std::int64_t>(std::min(step, dsp::largest_step) * 0x1p32 + 0.5));
}

/// The most source frames that the resampler's filters read to either side.
double filter_reach(double step) { return 24 + 48 * step; }

}  // namespace

void Track::begin(const TrackStart& start, std::uint32_t serial, std::span<Strip> strip_slots) {
  *this = {};
  source_ = start;
  reader_.begin(source_);
  strips_ = &strip_slots[start.first_strip];
  strip_count_ = start.strips;
  serial_ = serial;
  cursor_ = start.cursor;
  stage_ = Stage::waiting;
}

void Track::adopt(const TrackPlan& plan, std::uint64_t now) {
  plan_plain_until_ = plan.open && !plan.timed.glide ? shaper_.idle_until(plan, now) : 0;
  is_gain_steady_ = shaper_.rests(plan, now);
}

void Track::mix(const TrackPlan& plan, Quantum& quantum) {
  // Far enough ahead for an end to be noted in time.
  const double ahead = std::max(step_, plan.step) * (2 * join_ahead + 2 * dsp::quantum);
  if (cursor_.frame + static_cast<std::int64_t>(ahead) + 2 >= plain_until_ ||
      quantum.now + dsp::quantum > plan_plain_until_)
    return mix_in_full(plan, quantum);
  const dsp::Slope level = is_gain_steady_ ? dsp::Slope{shaper_.gain(), shaper_.gain()} : shaper_.next(plan, quantum);
  glide_step(plan, quantum);
  const dsp::Step step = fixed_step(step_);
  reader_.aim(cursor_, step, 0);
  cursor_.advance(step, dsp::quantum);
  if (strip_count_ == 1)
    send_channel(0, level, plan, quantum);
  else
    send_channels(level, plan, quantum);
}

HWY_NOINLINE void Track::mix_in_full(const TrackPlan& plan, Quantum& quantum) {
  plain_until_ = INT64_MIN;
  if (!plan.timed.glide || plan.timed.glide.start >= quantum.now + dsp::quantum) return mix_stage(plan, quantum);
  const TimedScope scope{quantum, plan.timed.glide};
  TrackPlan timed = plan;
  timed.step = plan.timed.step;
  timed.low_pass_hz = plan.timed.low_pass_hz;
  timed.high_pass_hz = plan.timed.high_pass_hz;
  mix_stage(timed, quantum);
}

HWY_NOINLINE HWY_FLATTEN void Track::mix_stage(const TrackPlan& plan, Quantum& quantum) {
  if (stage_ == Stage::waiting && plan.open) start_if_due(plan, quantum);
  if (stage_ == Stage::playing)
    play(plan, quantum);
  else if (stage_ == Stage::lingering)
    linger(plan, quantum);
  else if (!plan.open)
    stage_ = Stage::finished;
}

HWY_NOINLINE void Track::start_if_due(const TrackPlan& plan, const Quantum& quantum) {
  if (source_.start_frame >= quantum.now + join_ahead) return;
  const bool from_first = cursor_.frame == source_.timeline.first() && cursor_.fraction == 0;
  const bool may_join = from_first && source_.start_frame > quantum.now && plan.step != 1;
  const std::optional<double> shift = may_join ? quantum.joins.shift_for(source_.start_frame, plan.step) : std::nullopt;
  if (!shift && source_.start_frame >= quantum.now + dsp::quantum) return;

  stage_ = Stage::playing;
  step_ = plan.step;
  // A sound's own first sample is not faded; any other is, unless its level already rises from silence.
  gate_.jump(from_first || plan.level.at(quantum.now) == 0);
  shaper_.jump(plan, quantum);
  for (std::uint32_t i = 0; i < source_.strips; ++i) {
    const StripPlan& wanted = quantum.strip_plans[plan.first_strip + i];
    strips_[i].router.jump(wanted.routing, source_.first_strip + i);
    strips_[i].filters = {};
    strips_[i].weights = wanted.weights;
  }
  if (shift) {
    shift_ = static_cast<float>(*shift);
    cursor_ = dsp::Cursor::at(position() - (static_cast<double>(source_.start_frame - quantum.now) + *shift) * step_);
  } else {
    lead_in_ = static_cast<std::uint32_t>(std::max(source_.start_frame, quantum.now) - quantum.now);
    cursor_.advance(fixed_step(step_), -std::int64_t{lead_in_});
    // Past half a second the disk is in trouble, and losing more of the sound would be worse than being late.
    may_skip_ = source_.keeps_time ? quantum.rate / 2 : 0;
    skip(static_cast<std::int64_t>(quantum.now + lead_in_ - source_.start_frame));
  }
}

void Track::skip(std::int64_t frames) {
  frames = std::min(frames, may_skip_);
  may_skip_ -= frames;
  cursor_.advance(fixed_step(step_), frames);
}

std::int64_t Track::end() const {
  const FrameRing* ring = source_.supply.ring;
  return ring != nullptr ? std::min(ring->end(), source_.timeline.end()) : source_.timeline.end();
}

void Track::glide_step(const TrackPlan& plan, const Quantum& quantum) {
  step_ = plan.step + (step_ - plan.step) * (1 - quantum.share);
}

void Track::send_channel(int channel, dsp::Slope level, const TrackPlan& plan, Quantum& quantum) {
  const Routing& routing = quantum.strip_plans[plan.first_strip + channel].routing;
  strips_[channel].router.send(reader_.read(channel, quantum), level, routing, quantum);
}

HWY_NOINLINE HWY_FLATTEN void Track::send_channels(dsp::Slope level, const TrackPlan& plan, Quantum& quantum) {
  for (int i = 0; i < strip_count_; ++i) send_channel(i, level, plan, quantum);
}

void Track::play(const TrackPlan& plan, Quantum& quantum) {
  glide_step(plan, quantum);
  const dsp::Slope gate = gate_.next(plan.open, quantum.glide_quanta);
  dsp::Slope level = shaper_.next(plan, quantum) * gate;
  double speed = step_;
  FrameRing* ring = source_.supply.ring;
  if (ring != nullptr && !pace(level, speed, quantum)) {
    starve(plan, quantum);
    return;
  }
  const dsp::Step step = fixed_step(speed);
  reader_.aim(cursor_, step, lead_in_);

  const std::int64_t last = cursor_.frame + static_cast<std::int64_t>(step * dsp::quantum >> 32U) + 1;
  if (source_.mixes_channels || shaper_.has_work(source_, plan, cursor_.frame, last, quantum.now)) {
    send_shaped(speed, level, plan, quantum);
  } else {
    send_channels(level, plan, quantum);
    if (gate.to == 1 && ring == nullptr) plain_until_ = end() - source_.fade_out;
    adopt(plan, quantum.now + dsp::quantum);
  }
  lead_in_ = 0;
  may_skip_ = 0;
  cursor_.advance(step, dsp::quantum);
  // The ring keeps enough behind its reader for the span that still waits in the batch.
  if (ring != nullptr) ring->move_to(cursor_.frame);
  if (!plan.open || cursor_.frame + static_cast<std::int64_t>(step * 2 * join_ahead >> 32U) >= end())
    near_end(plan.open, quantum);
}

HWY_NOINLINE bool Track::pace(dsp::Slope& level, double& speed, const Quantum& quantum) {
  const Supply& supply = source_.supply;
  if (supply.generator != nullptr) {
    speed = std::min(speed, highest_generated_step);
    const auto ahead = static_cast<std::int64_t>(speed * dsp::quantum + filter_reach(speed) + dsp::overrun);
    generate(*supply.generator, *supply.ring, cursor_.frame + ahead, source_.timeline.end());
    return true;
  }
  const dsp::Slope flow = flow_.next(source_, cursor_.frame, speed, quantum.rate);
  level = level * flow;
  speed *= flow_.speed();
  return flow.from != 0 || flow.to != 0;
}

HWY_NOINLINE void Track::starve(const TrackPlan& plan, Quantum& quantum) {
  const Supply& supply = source_.supply;
  send_silence({}, plan, quantum);
  lead_in_ = 0;
  skip(dsp::quantum);
  // What a game pushes after a gap need not join on, so the last milliseconds before the gap are not kept for then.
  if (supply.has_gaps && cursor_.frame < flow_.resume_at()) cursor_ = {flow_.resume_at()};
  supply.ring->move_to(cursor_.frame);
  if (!plan.open || supply.ring->abandoned()) stage_ = Stage::lingering;
}

HWY_NOINLINE void Track::near_end(bool open, Quantum& quantum) {
  const double frames_left = static_cast<double>(end()) - position();
  if (open && !end_noted_)
    quantum.joins.note_end(static_cast<double>(quantum.now + dsp::quantum) + frames_left / step_, shift_, step_);
  end_noted_ = true;
  const bool settled =
      std::ranges::all_of(std::span{strips_, strips()}, [](const Strip& strip) { return strip.filters.is_settled(); });
  if ((!open && gate_.is_shut()) || (-frames_left >= filter_reach(step_) && settled)) stage_ = Stage::lingering;
}

HWY_NOINLINE void Track::linger(const TrackPlan& plan, Quantum& quantum) {
  // The low-pass may still be ringing, unless the track was faded out.
  send_silence({lingered_ == 0 && !gate_.is_shut() ? shaper_.gain() : 0, 0}, plan, quantum);
  if (++lingered_ > quantum.linger_quanta) stage_ = Stage::finished;
}

void Track::send_silence(dsp::Slope level, const TrackPlan& plan, Quantum& quantum) {
  for (std::size_t i = 0; i < strips(); ++i)
    strips_[i].router.send(dsp::silence.data(), level, quantum.strip_plans[plan.first_strip + i].routing, quantum);
}

HWY_NOINLINE void Track::send_shaped(double speed, dsp::Slope level, const TrackPlan& plan, Quantum& quantum) {
  if (source_.mixes_channels)
    for (int channel = 0; channel < source_.channels; ++channel)
      reader_.read_at_once(channel, quantum, quantum.channels[channel].data());

  std::array<float*, most_strips_of_track> blocks{};
  std::array<TrackShaper::State*, most_strips_of_track> states{};
  const StripPlan* wanted = quantum.strip_plans + plan.first_strip;
  for (int i = 0; i < source_.strips; ++i) {
    float* block = blocks[i] = quantum.batch.block(i);
    states[i] = &strips_[i].filters;
    if (!source_.mixes_channels) {
      reader_.read_at_once(i, quantum, block);
      continue;
    }
    std::fill_n(block, dsp::quantum, 0.0F);
    for (int channel = 0; channel < source_.channels; ++channel) {
      const dsp::Slope weight = dsp::approach(strips_[i].weights[channel], wanted[i].weights[channel], quantum.share);
      if (weight.from != 0 || weight.to != 0) dsp::mix(quantum.channels[channel].data(), {block, weight});
    }
  }
  shaper_.process(source_, plan, position(), std::min(speed, dsp::largest_step), quantum,
                  std::span{blocks}.first(strips()), states);
  for (std::size_t i = 0; i < strips(); ++i) strips_[i].router.send(blocks[i], level, wanted[i].routing, quantum);
}

}  // namespace knell
