#include "voices/voice_ranker.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "base/wall_cutoff.hpp"

namespace knell {
namespace {

// Walls can reorder sounds, so more are traced than can play. The rest lose on their distance alone.
constexpr std::size_t traced_count(std::size_t budget) { return 3 * budget + 256; }

}  // namespace

AcousticSource acoustic_source_of(const VoiceState& voice, float audibility) {
  const Emitter& emitter = voice.emitter;
  return {voice.handle.index, !voice.known_to_acoustics, emitter.position, emitter.body, emitter.curve,
          audibility,         emitter.transmission};
}

VoiceRanker::VoiceRanker(std::size_t emitters, std::size_t budget) : budget_(budget) {
  heard_.reserve(emitters);
  ranks_.reserve(emitters);
  sources_.reserve(traced_count(budget));
  arrivals_.resize(traced_count(budget));
  traced_.reserve(traced_count(budget));
}

bool VoiceRanker::consider(VoiceState& voice, float gain, float category_gain, bool due, const Listeners& listeners) {
  const Viewpoint& viewpoint = listeners.of(voice.emitter);
  const bool muted = category_gain == 0;
  gain *= std::max(category_gain, 1e-6F);
  const float distance = voice.spatial ? viewpoint.distance_to(voice.emitter) : 0;
  const float distance_gain = voice.spatial ? viewpoint.distance_gain(voice.emitter, distance) : 1;
  if (distance_gain == 0) return false;

  // Filled in where it lies, since copying what has only just been written stalls the processor.
  Heard& heard = heard_.emplace_back(voice, gain, gain * distance_gain, due, muted);
  if (voice.spatial) heard.arrival.position = viewpoint.world_position(voice.emitter);
  heard.arrival.distance = distance;
  if (const auto transmission = voice.emitter.transmission) {
    heard.arrival.gain = *transmission;
    heard.arrival.cutoff_hz = wall_cutoff_hz(*transmission);
    heard.arrival.muffled = *transmission < 1;
    heard.loudness *= *transmission;
  }
  return true;
}

HWY_NOINLINE void VoiceRanker::resolve(AcousticModel& acoustics, const Listeners& listeners, float seconds) {
  keep_best(traced_count(budget_));
  trace(acoustics, listeners, seconds);
  for (Heard& heard : heard_) heard.wins = heard.wins && heard.is_audible();
  keep_best(budget_);
}

void VoiceRanker::keep_best(std::size_t count) {
  if (heard_.size() <= count) return;
  ranks_.clear();
  for (std::size_t i = 0; i < heard_.size(); ++i) {
    const Heard& heard = heard_[i];
    if (!heard.wins) continue;
    // One that lost its voice must be clearly louder to win it back, or two alike would swap to and fro.
    const bool returning = heard.voice->judged && !heard.voice->playhead.has_track();
    const int priority = heard.due && heard.loudness > 0 ? heard.voice->priority : std::numeric_limits<int>::min();
    ranks_.push_back({priority, heard.loudness * (returning ? 0.8F : 1), static_cast<std::uint32_t>(i)});
  }
  if (ranks_.size() <= count) return;
  const auto cut = ranks_.begin() + static_cast<std::ptrdiff_t>(count);
  std::nth_element(ranks_.begin(), cut, ranks_.end(), [](const Rank& a, const Rank& b) {
    return std::tie(b.priority, b.loudness, a.index) < std::tie(a.priority, a.loudness, b.index);
  });
  for (auto rank = cut; rank != ranks_.end(); ++rank) heard_[rank->index].wins = false;
}

void VoiceRanker::trace(AcousticModel& acoustics, const Listeners& listeners, float seconds) {
  sources_.clear();
  traced_.clear();
  const bool open_field = acoustics.is_open_field();
  for (Heard& heard : heard_) {
    VoiceState& voice = *heard.voice;
    heard.traced = heard.wins;
    if (!heard.wins || !voice.spatial || !listeners.of(voice.emitter).is_in_level(voice.emitter)) continue;
    if (open_field && !voice.emitter.transmission && !voice.known_to_acoustics) continue;
    sources_.push_back(acoustic_source_of(voice, heard.loudness));
    traced_.push_back(&heard);
    voice.known_to_acoustics = true;
  }
  acoustics.update(seconds, listeners[0].ears(), sources_, std::span{arrivals_}.first(sources_.size()));
  for (std::size_t i = 0; i < traced_.size(); ++i) {
    Heard& heard = *traced_[i];
    heard.arrival = arrivals_[i];
    heard.loudness = heard.gain * heard.voice->emitter.curve.gain(heard.arrival.distance) * heard.arrival.gain;
  }
}

}  // namespace knell
