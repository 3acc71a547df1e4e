// One play after another: repeats, scattered parts and release layers.

#include <hwy/base.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "voices/arranger.hpp"
#include "voices/voice_curves.hpp"
#include "voices/voice_manager.hpp"

namespace knell {

VoiceState* VoiceManager::add_owned(VoiceState& owner, std::size_t trigger) {
  if (voices_.is_full()) return nullptr;
  VoiceState& voice = voices_.add({});
  voice.owner = &owner;
  voice.trigger = trigger;
  voice.sound = owner.sound;
  voice.bus = owner.bus;
  voice.spatial = owner.spatial;
  voice.priority = owner.priority;
  voice.kind = owner.kind;
  voice.material = owner.material;
  voice.emitter = owner.emitter;
  voice.seeks = owner.seeks;
  owner.triggers[trigger].latest = voice.handle;
  ++owner.owned;
  return &voice;
}

HWY_NOINLINE void VoiceManager::follow_owner(VoiceState& voice) {
  const VoiceState& owner = *voice.owner;
  Emitter emitter = owner.emitter;
  emitter.position += voice.scattered_by;
  if (!emitter.rides) {
    emitter.listener = voice.emitter.listener;
    emitter.next_listener = voice.emitter.next_listener;
  }
  emitter.passing = voice.emitter.passing;
  emitter.passed = voice.emitter.passed;
  emitter.placed_at = voice.emitter.placed_at;
  emitter.motion = voice.emitter.motion;
  emitter.moved_in_update = voice.emitter.moved_in_update;
  voice.emitter = emitter;
  voice.lag = owner.lag;
  voice.paused = owner.paused;
  voice.pitch = owner.pitch;
  voice.pan = owner.pan;
  if (owner.stop_time <= voice.stop_time) {
    voice.stop_time = owner.stop_time;
    voice.volume = owner.volume;
    voice.ending = owner.ending;
  }
  const Trigger& trigger = owner.triggers[voice.trigger];
  if (trigger.kind == Trigger::Kind::release) return;
  voice.release_time = owner.release_time;
  if (voice.begun() || voice.is_restored) return;
  // It was started ahead of its time, and the game has since thought better of it.
  const bool is_first = *voice.start_time < *owner.start_time - owner.skipped + trigger.first + 0.5;
  const bool is_released = owner.release_time && *voice.start_time > *owner.release_time - 0.5 && !is_first;
  if (is_released || voice.seeks < owner.seeks || *voice.start_time >= static_cast<double>(owner.stop_time))
    voice.stop_time = 0;
}

HWY_NOINLINE void VoiceManager::fire_triggers(VoiceState& voice, const UpdateTime& time) {
  if (voice.awaiting) return;
  const BusClock& clock = categories_.clock(voice.bus);
  const double origin = *voice.start_time - voice.skipped;  // Of its sound's time.
  const double now = voice.time_at(clock, time.now) - origin;
  const double stop = static_cast<double>(voice.stop_time) - origin;
  const double release = voice.release_time ? std::max(*voice.release_time, *voice.start_time) - origin : 1e300;
  const VoiceCurves curves{voice, parameters_};

  for (std::size_t index = 0; index < voice.triggers.size(); ++index) {
    Trigger& trigger = voice.triggers[index];
    if (trigger.kind == Trigger::Kind::release) {
      if (voice.release_time && !std::exchange(trigger.spent, true))
        fire(voice, index, origin + release + trigger.first, time);
      continue;
    }
    // One that follows a curve looks no further ahead than it must.
    const bool follows_curve = trigger.kind == Trigger::Kind::repeat && !trigger.interval;
    const double horizon = voice.time_at(clock, follows_curve ? near_horizon_ : horizon_) - origin;
    while (!trigger.spent) {
      const double interval =
          trigger.kind == Trigger::Kind::repeat ? curves.interval(trigger, time.next) * time.rate : 1e300;
      double next = trigger.last ? *trigger.last + interval : trigger.first;
      // After a stall or a seek, the repeats that were missed do not pile up, and the rest keep their places.
      if (follows_curve) next = std::max(next, now);
      if (next < now - 1)
        next += std::floor((now - next) / interval + (trigger.last || voice.seeks == 0 ? 0.5 : 1 - 1e-9)) * interval;
      // A sound that is released as it starts still plays once.
      trigger.spent = next >= stop || (next > release - 0.5 && (trigger.last || next > std::max(release, 0.0) + 0.5));
      if (trigger.spent || next >= horizon) break;
      fire(voice, index, origin + next, time);
      trigger.last = next;
      trigger.spent = trigger.kind == Trigger::Kind::once;
      if (trigger.interval && trigger.interval->from < trigger.interval->to) trigger.draw = random_.uniform();
    }
  }
}

void VoiceManager::fire(VoiceState& owner, std::size_t trigger, double start, const UpdateTime& time) {
  const Shaping& shaping = owner.triggers[trigger].shaping;
  VoiceState* before = voices_.find(owner.triggers[trigger].latest);
  VoiceState* voice = add_owned(owner, trigger);
  if (voice == nullptr) {
    ++stats_.started;
    ++stats_.dropped;
    return;
  }
  // A loop that repeats starts afresh each time.
  if (before != nullptr && std::ranges::any_of(before->layers, [](const Layer& layer) { return layer.shaping.loop; }))
    stop(*before, std::max(owner.frame_at(categories_.clock(owner.bus), start), time.now + 1), 0, time);
  voice->start_time = start;
  if (owner.repeat_offset > 0) voice->seek_to = owner.repeat_offset;
  Arranger{*voice, history_, random_, time.rate}.arrange();
  // Its owner finds its speed.
  owner.follows_speed = owner.follows_speed || voice->follows_speed;
  owner.has_curves = owner.has_curves || voice->follows_speed;

  const float scatter = voice->layers.empty() ? shaping.scatter : voice->layers.front().shaping.scatter;
  if (scatter == 0) return;
  // Evenly over a level disc, so that none is under the floor.
  const float radius = scatter * std::sqrt(random_.uniform()),
              angle = random_.uniform(0, 2 * std::numbers::pi_v<float>);
  voice->scattered_by = {radius * std::cos(angle), 0, radius * std::sin(angle)};
}

HWY_NOINLINE void VoiceManager::leave_loops(VoiceState& voice, const UpdateTime& time) {
  const std::uint64_t frame = voice.frame_at(categories_.clock(voice.bus), *voice.release_time);
  for (Layer& layer : voice.layers) {
    Playhead& playhead = layer.playhead;
    if (!playhead.timeline.loops()) continue;
    // A release on the very end of a pass makes that pass the last.
    const double place = std::max(0.0, Ruler{layer, false}.place_at(frame) - (frame > time.now ? playhead.step : 0));
    layer.left_loop_at = std::floor(place) / playhead.source->format().rate;
    tracks_.leave_loop(playhead, playhead.timeline.first() + static_cast<std::int64_t>(place));
  }
}

}  // namespace knell
