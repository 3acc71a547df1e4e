#include "voices/track_pool.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <utility>

namespace knell {

TrackPool::TrackPool(Mixer& mixer, StreamPump& streams, int rate)
    : mixer_(mixer), streams_(streams), rate_(rate), plans_(mixer.track_slots()), holdings_(plans_.size()) {
  in_use_.reserve(plans_.size());
  let_go_.reserve(plans_.size());
  for (std::size_t slot = plans_.size(); slot-- > 0;) free_.push_back(static_cast<std::uint16_t>(slot));
}

TrackPool::~TrackPool() {
  for (const std::uint16_t slot : in_use_) free(slot);
}

HWY_NOINLINE bool TrackPool::open(VoiceState& voice, double update_seconds, bool carries_on) {
  const SoundContent& content = *voice.content;
  if (free_.empty() || (content.live && content.live->has_reader.exchange(true))) return false;
  if (content.live) voice.position = static_cast<double>(content.live->ring.reading_at());

  const std::uint16_t slot = free_.back();
  Holdings& holdings = holdings_[slot] = {voice.chosen, nullptr, content.live.get()};
  const bool keeps_time = carries_on && voice.position > 0 && !content.live;
  // Below 40 kHz, too much of what can be heard lies past the short interpolator's band.
  TrackStart start{.timeline = voice.timeline,
                   .cursor = dsp::Cursor::at(voice.position),
                   .start_frame = voice.position_at,
                   .long_taps = content.format.rate < 40000,
                   .spatial = voice.spatial,
                   .keeps_time = keeps_time};
  const auto source_rate = static_cast<float>(content.format.rate);
  if (content.live) {
    start.ring = &content.live->ring;
    start.ring_latency = content.live->settings.latency * source_rate;
    start.live = &content.live->settings;
  } else if (content.stream) {
    const double at_top_pitch = max_pitch * 8.0 * dsp::quantum / rate_;
    const double two_updates = std::min(2 * update_seconds * voice.step / voice.rate_ratio, 20.0);
    holdings.stream = std::make_shared<FileStream>(voice.chosen, voice.timeline, start.cursor.frame,
                                                   std::max({0.6, at_top_pitch, two_updates}));
    streams_.add(holdings.stream);
    start.ring = &holdings.stream->ring();
    start.ring_latency = 0.05F * source_rate;
  } else {
    for (int channel = 0; channel < content.clip.played_channels(); ++channel)
      start.clip[channel] = {content.clip.played(channel), static_cast<std::size_t>(content.clip.frames())};
  }

  free_.pop_back();
  in_use_.push_back(slot);
  mixer_.start_of(slot) = start;
  mixer_.status_of(slot).reset();
  plans_[slot] = {.serial = plans_[slot].serial + 1, .slot = slot, .bus = voice.bus};
  voice.track = slot;
  return true;
}

void TrackPool::close(VoiceState& voice) {
  if (voice.track != VoiceState::no_track) plan_of(voice).open = false;
  let_finish(voice);
}

void TrackPool::let_finish(VoiceState& voice) {
  if (voice.track != VoiceState::no_track) let_go_.push_back(std::exchange(voice.track, VoiceState::no_track));
}

void TrackPool::free(std::uint16_t slot) {
  Holdings& holdings = holdings_[slot];
  if (holdings.stream) streams_.remove(holdings.stream.get());
  if (holdings.live != nullptr) holdings.live->has_reader.store(false);
  holdings = {};
  free_.push_back(slot);
}

void TrackPool::collect() {
  const std::size_t freed = std::erase_if(let_go_, [&](std::uint16_t slot) {
    const bool finished = mixer_.status_of(slot).is_finished();
    if (finished) free(slot);
    return finished;
  });
  if (freed > 0) std::erase_if(in_use_, [&](std::uint16_t slot) { return !holdings_[slot].sound; });
}

void TrackPool::write(MixPlan& plan) const {
  plan.tracks.clear();
  for (const std::uint16_t slot : in_use_) plan.tracks.push_back(plans_[slot]);
}

}  // namespace knell
