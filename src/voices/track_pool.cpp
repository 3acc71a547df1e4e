#include "voices/track_pool.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace knell {

TrackPool::TrackPool(Mixer& mixer, StreamPump& streams, int rate)
    : mixer_(mixer),
      streams_(streams),
      rate_(rate),
      plans_(mixer.track_slots()),
      strips_(mixer.strip_slots()),
      holdings_(plans_.size()) {
  in_use_.reserve(plans_.size());
  let_go_.reserve(plans_.size());
  for (std::size_t slot = plans_.size(); slot-- > 0;) free_.push_back(static_cast<std::uint16_t>(slot));
  for (std::size_t strip = 2 * plans_.size(); strip < strips_.size(); strip += most_strips_of_track)
    free_wide_.push_back(static_cast<std::uint32_t>(strip));
}

TrackPool::~TrackPool() {
  for (const std::uint16_t slot : in_use_) free(slot);
}

HWY_NOINLINE void TrackPool::seek(Playhead& playhead, double seconds) {
  if (playhead.source->kind() == Source::Kind::live) return;
  close(playhead);
  playhead.position =
      static_cast<double>(playhead.timeline.first()) + std::round(seconds * playhead.source->format().rate);
}

HWY_NOINLINE bool TrackPool::is_end_unheard(const Playhead& playhead, std::uint64_t rendered) const {
  if (!playhead.has_track()) return false;
  const auto [position, frame] = mixer_.status_of(playhead.track).place();
  return frame > rendered && position - static_cast<double>(frame - rendered) * playhead.step <
                                 static_cast<double>(playhead.timeline.end());
}

void TrackPool::leave_loop(Playhead& playhead, std::int64_t frame) {
  if (!playhead.timeline.loops()) return;
  playhead.timeline.leave_loop(frame);
  // A stream's ring already holds the next pass. Both tracks play the same frames, and their fades add up to one.
  close(playhead);
}

Source::Request TrackPool::request_of(const Playhead& playhead, double update_seconds, bool may_be_late) const {
  return {playhead.timeline, playhead.frame(), update_seconds * rate_ * playhead.step, may_be_late, streams_};
}

HWY_NOINLINE bool TrackPool::open(Playhead& playhead, const Opening& opening) {
  if (free_.empty()) return false;
  Source& source = *playhead.source;
  const bool live = source.kind() == Source::Kind::live;
  const bool keeps_time = opening.carries_on && !live && playhead.frame() > playhead.timeline.first();
  auto reading = source.begin_track(request_of(playhead, opening.update_seconds, keeps_time));
  if (!reading) return false;
  if (live || playhead.frame() < reading->earliest) playhead.position = static_cast<double>(reading->earliest);

  const std::uint16_t slot = free_.back();
  free_.pop_back();
  in_use_.push_back(slot);
  holdings_[slot] = {playhead.source, std::move(reading->owner)};
  // Below 40 kHz, too much of what can be heard lies past the short interpolator's band.
  TrackStart& start =
      mixer_.start_of(slot) = {.supply = reading->supply,
                               .timeline = playhead.timeline,
                               .cursor = dsp::Cursor::at(playhead.position),
                               .start_frame = playhead.position_at,
                               .fade_in = playhead.fade_in,
                               .fade_out = playhead.fade_out,
                               .channels = static_cast<std::uint8_t>(source.format().channels),
                               .long_taps = source.format().rate < 40000,
                               .oversamples_ring = !opening.spatial && source.kind() == Source::Kind::stream,
                               .blocks_dc = opening.spatial && source.has_dc(),
                               .keeps_time = keeps_time};
  give_strips(slot, playhead, opening.spatial, start);
  mixer_.status_of(slot).reset();
  plans_[slot] = {.serial = plans_[slot].serial + 1, .slot = slot, .bus = opening.bus};
  playhead.track = slot;
  playhead.is_cued = false;
  return true;
}

void TrackPool::give_strips(std::uint16_t slot, const Playhead& playhead, bool spatial, TrackStart& start) {
  const bool is_field = playhead.ambisonics != Ambisonics::none;
  start.first_strip = 2U * slot;
  start.strips = std::min<std::uint8_t>(start.channels, 2);
  // With a place of its own, or with no wide track free, it is folded to two.
  if (start.channels > 2 && !spatial && !free_wide_.empty()) {
    start.first_strip = free_wide_.back();
    start.strips = is_field ? most_strips_of_track : start.channels;
    free_wide_.pop_back();
  }
  start.mixes_channels = is_field || start.strips != start.channels;
  holdings_[slot].first_strip = start.first_strip;
  holdings_[slot].strips = start.strips;
}

void TrackPool::close(Playhead& playhead) {
  if (playhead.has_track()) plan_of(playhead).open = false;
  let_finish(playhead);
}

HWY_NOINLINE void TrackPool::pause(Playhead& playhead, double update_seconds) {
  playhead.is_cued = playhead.is_cued || playhead.has_track();
  close(playhead);
  if (playhead.is_cued) playhead.source->cue(request_of(playhead, update_seconds, false));
}

void TrackPool::let_finish(Playhead& playhead) {
  if (playhead.has_track()) let_go_.push_back(std::exchange(playhead.track, Playhead::no_track));
}

void TrackPool::free(std::uint16_t slot) {
  Holdings& holdings = holdings_[slot];
  holdings.source->end_track();
  if (holdings.strips > 2) free_wide_.push_back(holdings.first_strip);
  holdings = {};
  free_.push_back(slot);
}

void TrackPool::collect() {
  const std::size_t freed = std::erase_if(let_go_, [&](std::uint16_t slot) {
    const bool finished = mixer_.status_of(slot).is_finished();
    if (finished) free(slot);
    return finished;
  });
  if (freed > 0) std::erase_if(in_use_, [&](std::uint16_t slot) { return !holdings_[slot].source; });
}

void TrackPool::write(MixPlan& plan) const {
  plan.tracks.clear();
  plan.strips.clear();
  for (const std::uint16_t slot : in_use_) {
    plan.tracks.emplace_back(plans_[slot]).first_strip = static_cast<std::uint32_t>(plan.strips.size());
    const Holdings& holdings = holdings_[slot];
    for (std::uint32_t i = 0; i < holdings.strips; ++i) plan.strips.push_back(strips_[holdings.first_strip + i]);
  }
}

}  // namespace knell
