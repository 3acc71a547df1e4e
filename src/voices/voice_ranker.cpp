#include "voices/voice_ranker.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "acoustics/walls.hpp"

namespace knell {
namespace {

// Walls can reorder sounds, so more are traced than can play. The rest lose on their distance alone.
constexpr std::size_t traced_count(std::size_t budget) { return 3 * budget + 256; }

void muffle(Arrival& arrival, float transmission) {
  arrival.gain = transmission;
  arrival.muffled = transmission < 1;
  arrival.bands = acoustics::Transmission::of(transmission).bands;
}

/// Gives back all but `share` of the decibels and metres that the level takes.
void soften(Arrival& arrival, float straight, float share) {
  constexpr float sealed = 1e-3F;  // So that a wall which passes nothing can be softened too.
  const auto softened = [&](float gain) { return gain < 1 ? std::pow(std::max(gain, sealed), share) : gain; };
  for (float& band : arrival.bands) band = softened(band);
  arrival.gain = softened(arrival.gain);
  arrival.distance = std::lerp(straight, arrival.distance, share);
}

/// A sound with no place in the level has the listener's room, more of it the further off it is.
float room_share(const Emitter& emitter, const Viewpoint& viewpoint, float distance) {
  return std::sqrt(viewpoint.distance_gain(emitter, distance));
}

bool has_sound(const RoomMix& mix) {
  return mix.reverbs[0].tail.wet > 0 ||
         std::ranges::any_of(mix.echoes, [](const EchoTap& tap) { return tap.gain > 0; });
}

}  // namespace

Reach place_for_update(VoiceState& voice, const Listeners& listeners) {
  Emitter& emitter = voice.emitter;
  if (voice.spatial) listeners.assign(emitter);
  emitter.placed_at = emitter.position;
  if (!voice.spatial) return {0, 1};
  const Viewpoint& viewpoint = listeners.of(emitter);
  const float distance = viewpoint.distance_to(emitter);
  return {distance, viewpoint.distance_gain(emitter, distance)};
}

AcousticSource acoustic_source_of(const VoiceState& voice, const Viewpoint& viewpoint, float audibility) {
  AcousticSource source = viewpoint.source_of(voice.emitter);
  source.index = voice.handle.index;
  source.is_new = !voice.known_to_acoustics;
  source.audibility = audibility;
  return source;
}

Arrival estimate_arrival(const Emitter& emitter, const Viewpoint& viewpoint, const AcousticModel& acoustics) {
  Arrival arrival = viewpoint.direct(emitter);
  const float straight = arrival.distance;
  if (emitter.transmission) {
    muffle(arrival, *emitter.transmission);
  } else if (!acoustics.is_open_field() && viewpoint.is_in_level(emitter) && emitter.curve.gain(straight) > 0) {
    arrival = acoustics.estimate(viewpoint.source_of(emitter));
    if (emitter.occlusion < 1) soften(arrival, straight, emitter.occlusion);
  }
  return arrival;
}

VoiceRanker::VoiceRanker(std::size_t emitters, std::size_t budget) : budget_(budget) {
  heard_.reserve(emitters);
  ranks_.reserve(emitters);
  sources_.reserve(traced_count(budget));
  arrivals_.resize(traced_count(budget));
  traced_.reserve(traced_count(budget));
}

void VoiceRanker::add(VoiceState& voice, Reach reach, float gain, float category_gain, bool due,
                      const Listeners& listeners) {
  const bool muted = category_gain == 0;
  gain *= std::max(category_gain, 1e-6F);
  // Filled in where it lies, since copying what has only just been written stalls the processor.
  Heard& heard = heard_.emplace_back(voice, gain, gain * reach.gain, due, muted);
  if (voice.spatial) heard.arrival.position = listeners.of(voice.emitter).world_position(voice.emitter);
  heard.arrival.distance = reach.distance;
  if (const auto transmission = voice.emitter.transmission) {
    muffle(heard.arrival, *transmission);
    heard.loudness *= *transmission;
  }
}

HWY_NOINLINE void VoiceRanker::resolve(AcousticModel& acoustics, const Listeners& listeners, float seconds) {
  keep_best(traced_count(budget_));
  trace(acoustics, listeners, seconds);
  if (listeners.size() > 1) pass_between(listeners);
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
    const bool returning = heard.voice->judged && !heard.voice->mixed;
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
  // The model must know of a listener before it can be asked about one.
  if (std::exchange(listener_count_, listeners.size()) < listeners.size())
    acoustics.update(0, listeners.ears(), {}, {});
  for (Heard& heard : heard_) {
    VoiceState& voice = *heard.voice;
    const Emitter& emitter = voice.emitter;
    heard.traced = heard.wins;
    if (!heard.wins || !voice.spatial) continue;
    const bool in_level = listeners.of(emitter).is_in_level(emitter);
    if (open_field && !(in_level && (emitter.transmission || voice.known_to_acoustics))) continue;
    if (in_level && (emitter.extent || listeners.size() > 1)) prepare(heard, acoustics, listeners, seconds);
    sources_.push_back(acoustic_source_of(voice, listeners.of(emitter), heard.loudness));
    traced_.push_back(&heard);
    voice.known_to_acoustics = true;
  }
  acoustics.update(seconds, listeners.ears(), sources_, std::span{arrivals_}.first(sources_.size()));
  if (open_field && has_sound(acoustics.room_mix())) send_to_room_by_hand(listeners);
  for (std::size_t i = 0; i < traced_.size(); ++i) take(arrivals_[i], acoustics.room_mix(), *traced_[i], listeners);
}

void VoiceRanker::prepare(Heard& heard, AcousticModel& acoustics, const Listeners& listeners, float seconds) {
  Emitter& emitter = heard.voice->emitter;
  if (emitter.extent && emitter.extent->line.empty()) shelters_.update(emitter, listeners, acoustics, seconds);
  if (listeners.size() > 1 && !heard.voice->known_to_acoustics) {
    Listeners::Levels levels{};
    for (std::size_t i = 0; i < listeners.size(); ++i) {
      const Arrival arrival = estimate_arrival(emitter, listeners[i], acoustics);
      levels[i] = arrival.gain * listeners[i].distance_gain(emitter, arrival.distance);
    }
    if (std::ranges::max(levels) > 0) listeners.give(emitter, levels);
  }
  heard.arrival.distance = listeners.of(emitter).distance_to(emitter);
}

void VoiceRanker::pass_between(const Listeners& listeners) {
  for (const Heard& heard : heard_) {
    Emitter& emitter = heard.voice->emitter;
    if (!heard.voice->spatial) continue;
    // The model knows a line or a volume only by the point that is nearest to its present listener.
    const bool by_model = !emitter.extent && std::ranges::max(heard.arrival.at_listeners) > 0;
    listeners.pass_on(emitter, heard.arrival,
                      by_model ? heard.arrival.at_listeners : listeners.levels_by_distance(emitter));
  }
}

void VoiceRanker::send_to_room_by_hand(const Listeners& listeners) {
  for (Heard& heard : heard_) {
    const Emitter& emitter = heard.voice->emitter;
    Arrival& arrival = heard.arrival;
    if (!heard.wins || !heard.voice->spatial) continue;
    arrival.sends[0].gain = arrival.echo_send =
        arrival.gain * room_share(emitter, listeners.of(emitter), arrival.distance);
  }
}

void VoiceRanker::take(const Arrival& arrival, const RoomMix& mix, Heard& heard, const Listeners& listeners) {
  const Emitter& emitter = heard.voice->emitter;
  const float straight = heard.arrival.distance;
  if (!listeners.of(emitter).is_in_level(emitter)) {
    const float share = room_share(emitter, listeners.of(emitter), straight);
    heard.arrival.sends = arrival.sends;
    for (ReverbSend& send : heard.arrival.sends) send.gain *= share;
    heard.arrival.echo_send = arrival.echo_send * share;
    heard.arrival.indoors = arrival.indoors;
    return;
  }
  heard.arrival = arrival;
  if (emitter.occlusion < 1 && !emitter.transmission) soften(heard.arrival, straight, emitter.occlusion);
  // A sound that is heard only by its reverb still needs a voice.
  float reflected = 0;
  for (const ReverbSend& send : arrival.sends) reflected += send.gain * mix.reverbs[send.reverb].tail.wet;
  const float first = emitter.curve.gain(heard.arrival.distance) * heard.arrival.gain;
  reflected *= emitter.reverb_send;
  heard.loudness = heard.gain * std::sqrt(first * first + reflected * reflected);
}

}  // namespace knell
