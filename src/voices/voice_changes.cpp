// Starts, stops, releases and parameter changes, and how they wait for a frame, a beat, a bar or an end.

#include <hwy/base.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>
#include <utility>

#include "voices/arranger.hpp"
#include "voices/voice_curves.hpp"
#include "voices/voice_manager.hpp"

namespace knell {

void VoiceManager::prepare(std::uint64_t then, const UpdateTime& time) {
  std::erase_if(ramping_, [&](Voice handle) {
    VoiceState* voice = voices_.find(handle);
    if (voice == nullptr) return true;
    const double elapsed = voice->was_paused ? 0 : categories_.clock(voice->bus).elapsed();
    voice->parameters.exempt_from(BusClock::never);
    voice->is_ramping = voice->parameters.fall_behind(static_cast<double>(time.now - then) - elapsed, then, time.now);
    return !voice->is_ramping;
  });

  // Each is looked at about three times a second.
  const auto all = voices_.all();
  for (std::size_t left = (all.size() + 19) / 20; left > 0; --left) {
    next_to_check_ = (next_to_check_ + 1) % all.size();
    follow_edit(*all[next_to_check_], history_, random_, time);
  }

  if (restored_.empty()) return;
  for (Wait& wait : waits_) {
    if (!std::exchange(wait.is_restored, false)) continue;
    const auto other = std::ranges::find(restored_, wait.change.when.of, &std::pair<Voice, Voice>::first);
    wait.change.when.of = other != restored_.end() ? other->second : Voice{};
  }
  restored_.clear();
}

void VoiceManager::time_tones(const UpdateTime& time) {
  const bool had_any = std::exchange(has_timed_tones_, std::ranges::any_of(waits_, [&](const Wait& wait) {
                                       return wait.is_in_table && wait.frame < time.soon;
                                     }));
  if (!had_any && !has_timed_tones_) return;
  for (const Heard& heard : ranker_.all()) {
    const VoiceState& voice = *heard.voice;
    const CategoryInfluence& bus = categories_.influence(voice.bus);
    const float pitch = voice.heard_value(voice.pitch, categories_.clock(voice.bus).next()) * bus.timed_pitch;
    for (const Layer& layer : voice.layers) {
      if (!layer.playhead.has_track()) continue;
      const auto [tone, glide] = VoiceCurves{voice, parameters_}.timed_tone(layer, time);
      tracks_.plan_of(layer.playhead).timed = {glide ? glide : bus.pitch_glide,
                                               voice.step_of(layer, tone.pitch * pitch), tone.low_pass_or_zero(),
                                               tone.high_pass};
    }
  }
}

void VoiceManager::change(const Change& change, const UpdateTime& time) {
  const When& when = change.when;
  if (!when.at_next && when.frame <= time.now) {
    make(change, time.now, time);
    return;
  }
  if (change.kind == Change::Kind::start) voices_.find(change.voice)->awaiting = true;
  // A game may well ask for the same thing in every frame until it happens.
  const auto is_same = [&](const Wait& wait) {
    const Change& other = wait.change;
    return !(wait.is_in_table && wait.frame <= time.now) && !wait.is_restored && other.kind == change.kind &&
           other.voice == change.voice && other.parameter.parameter == change.parameter.parameter &&
           other.when.at_next == when.at_next && other.when.of == when.of && other.when.frame == when.frame;
  };
  const auto same = when.at_next ? std::ranges::find_if(waits_, is_same) : waits_.end();
  (same != waits_.end() ? *same : waits_.emplace_back()).change = change;
}

std::vector<Change> VoiceManager::changes_of(const VoiceState& voice, const UpdateTime& time) const {
  std::vector<Change> changes;
  for (const Wait& wait : waits_) {
    if (wait.change.voice != voice.handle || (wait.change.kind == Change::Kind::start && !voice.awaiting)) continue;
    When& when = changes.emplace_back(wait.change).when;
    if (when.at_next || !wait.place) continue;
    const double left = std::max(0.0, *wait.place + lag_of(voice) - categories_.clock(voice.bus).now());
    when.frame = time.now + BusClock::whole(left / categories_.influence(voice.bus).pitch);
  }
  return changes;
}

void VoiceManager::restore(Voice saved_as, Voice voice, std::span<const Change> changes, const UpdateTime& time) {
  restored_.emplace_back(saved_as, voice);
  const std::size_t first = waits_.size();
  for (Change each : changes) {
    each.voice = voice;
    change(each, time);
  }
  for (Wait& wait : std::span{waits_}.subspan(first)) wait.is_restored = true;
}

ParameterTable* VoiceManager::table_of(const Change& change) {
  VoiceState* voice = voices_.find(change.voice);
  return !change.voice ? &parameters_ : (voice != nullptr ? &voice->parameters : nullptr);
}

double VoiceManager::lag_of(const VoiceState& voice) const {
  const bool has_more_to_come = voice.was_paused && voice.advanced_in_update != update_;
  return voice.lag + (has_more_to_come ? categories_.clock(voice.bus).elapsed() : 0);
}

bool VoiceManager::is_over(const Wait& wait, const UpdateTime& time) const {
  const VoiceState* voice = voices_.find(wait.change.voice);
  if (wait.change.kind != Change::Kind::start)
    return (wait.change.voice && voice == nullptr) || (wait.is_in_table && wait.frame <= time.now);
  if (voice != nullptr) return !voice->awaiting && wait.frame < time.soon;
  // The turn of a voice that ended before its start is kept for the next in its queue.
  return !wait.change.when.at_next || wait.frame < time.soon || waits_.size() >= usual_waits;
}

HWY_NOINLINE void VoiceManager::resolve_waits(const UpdateTime& time) {
  std::size_t kept = 0;
  for (Wait& wait : waits_) {
    if (is_over(wait, time)) continue;
    ParameterTable* table = table_of(wait.change);
    if (wait.is_in_table) table->withdraw(wait.change.parameter.parameter);
    find_frame(wait, time);
    wait.order = kept;
    if (table == nullptr || wait.change.kind == Change::Kind::set ||
        !make(wait.change, std::max(wait.frame, time.now), time))
      waits_[kept++] = wait;
  }
  waits_.resize(kept);

  // A parameter has room for one upcoming change, which must be its first.
  std::ranges::sort(waits_, {}, [](const Wait& wait) {
    return std::tuple{wait.change.kind == Change::Kind::set ? wait.frame : 0, wait.order};
  });
  for (Wait& wait : waits_)
    wait.is_in_table = wait.change.kind == Change::Kind::set && make(wait.change, std::max(wait.frame, time.now), time);
  std::erase_if(waits_, [&](const Wait& wait) { return wait.is_in_table && wait.frame <= time.now; });
}

std::uint64_t VoiceManager::end_frame(const VoiceState& voice) const {
  std::uint64_t end = std::ranges::any_of(voice.triggers, &Trigger::is_to_come) ? BusClock::never : 0;
  for (const Layer& layer : voice.layers) {
    const Timeline& timeline = layer.playhead.timeline;
    if (layer.over) continue;
    end =
        std::max(end, Ruler{layer, is_paused(voice)}.frame_at(static_cast<double>(timeline.end() - timeline.first())));
  }
  voices_.for_each_owned(
      voice, [&](const VoiceState& other) { end = std::max(end, other.loaded ? end_frame(other) : BusClock::never); });
  if (voice.stop_time == VoiceState::never) return end;
  return std::min(end, voice.frame_at(categories_.clock(voice.bus), static_cast<double>(voice.stop_time)));
}

void VoiceManager::find_frame(Wait& wait, const UpdateTime& time) {
  const When& when = wait.change.when;
  if (!when.at_next && wait.change.voice) {
    // Like a start, it keeps its moment of the voice's time through pauses and slow motion.
    const VoiceState& voice = *voices_.find(wait.change.voice);
    const BusClock& clock = categories_.clock(voice.bus);
    if (!wait.place) wait.place = clock.time_if_running(when.frame) - lag_of(voice);
    const double bus_time = *wait.place + lag_of(voice);
    wait.frame = voice.paused && bus_time > clock.now() + 0.5 ? BusClock::never : clock.frame_at(bus_time);
    return;
  }
  const std::uint64_t earliest = std::max(when.frame, time.now);
  VoiceState* other = when.at_next ? voices_.find(when.of) : nullptr;
  if (other != nullptr && !bring_up(*other, time) && !other->ended) return;
  if (other == nullptr || other->ended) {
    const auto turn = std::ranges::find_if(waits_, [&](const Wait& each) {
      return each.change.kind == Change::Kind::start && each.change.voice == when.of && each.frame > earliest;
    });
    if (when.at_next == Boundary::end && turn != waits_.end()) {
      // The line before it in a queue was cancelled or failed, so it takes that one's turn.
      const Change own = wait.change;
      const When taken = turn->change.when;
      wait = *turn;
      wait.change = own;
      wait.change.when = {taken.at_next, taken.of, std::max(taken.frame, own.when.frame)};
      return;
    }
    // A grid goes on without its voice, so that what was to come in on the bar still does.
    if (!wait.place || when.at_next == Boundary::end || wait.frame >= BusClock::never) wait.frame = earliest;
    return;
  }
  if (std::exchange(wait.seeks, other->seeks) != other->seeks) wait.place.reset();

  if (when.at_next != Boundary::end) {
    const auto score = std::ranges::find_if(other->scores, &Score::has_grid);
    if (score == other->scores.end()) {
      logger_.log(LogLevel::error,
                  other->sound->named({"it has no bpm, so there is no beat or bar to wait for"}).message);
      wait.change.when.at_next.reset();
      wait.frame = earliest;
      return;
    }
    const Ruler own = ruler(*score, *other, time);
    if (!wait.place) wait.place = own.next_on_grid(*when.at_next, own.place_at(earliest));
    wait.frame = own.frame_at(*wait.place);
    return;
  }

  wait.frame = std::max(earliest, end_frame(*other));
  const auto pass = [](const Layer& layer) {
    const Playhead& playhead = layer.playhead;
    return playhead.timeline.loops() ? Ruler{layer, true}.end_of_pass(0) / playhead.source->format().rate : 0;
  };
  const auto loop = std::ranges::max_element(other->layers, {}, pass);
  if (loop == other->layers.end() || pass(*loop) == 0) return;
  const Ruler own{*loop, is_paused(*other)};
  if (!wait.place) wait.place = own.end_of_pass(own.place_at(earliest) - 1);
  wait.frame = std::min(wait.frame, own.frame_at(*wait.place));
}

bool VoiceManager::make(const Change& change, std::uint64_t frame, const UpdateTime& time) {
  VoiceState* voice = voices_.find(change.voice);
  if (change.voice && voice == nullptr) return true;
  const bool is_near = frame < std::max(horizon_, time.now + 1);

  if (change.kind == Change::Kind::set) {
    const auto& [parameter, value] = change.parameter;
    ParameterTable& table = *table_of(change);
    if (!is_near || (frame > time.now && table.has_upcoming(parameter, time.now, frame))) return false;
    const float before = voice != nullptr ? VoiceCurves{*voice, parameters_}.parameter(parameter, frame) : 0;
    if (!table.set(parameter, value, time.now, frame, time.frames(change.seconds), before) &&
        logger_.first_time(Logger::Once::no_parameter))
      logger_.log(LogLevel::warning, "there are too many parameters, so any further ones are ignored");
    if (voice != nullptr && change.seconds > 0 && !std::exchange(voice->is_ramping, true))
      ramping_.push_back(change.voice);
    return true;
  }

  const BusClock& clock = categories_.clock(voice->bus);
  if (change.kind == Change::Kind::start) {
    // It is given its start as that stands, so that another voice can wait for this one in turn. One on a beat is
    // made ready early in case a frame stalls, and still follows that beat.
    const double start = clock.time_if_running(frame) - lag_of(*voice);
    if (!voice->awaiting && std::abs(start - *voice->start_time) < 1) return false;
    if (!voice->awaiting) take_back_start(*voice, change.seconds);
    voice->start_time = start;
    voice->awaiting = !is_near;
    if (voice->loaded) schedule(*voice, time);
    return is_near && change.when.at_next == Boundary::end;
  }
  if (!is_near || (frame > time.now && (is_paused(*voice) || voice->was_paused))) return false;
  if (change.kind == Change::Kind::stop)
    stop(*voice, frame, change.seconds, time);
  else if (!voice->release_time)
    voice->release_time = voice->time_at(clock, frame);
  return true;
}

void VoiceManager::take_back_start(VoiceState& voice, float fade_in) {
  voice.fade_in = fade_in;
  voices_.for_each_owned(voice, [](VoiceState& other) { other.stop_time = 0; });
  for (Trigger& trigger : voice.triggers) {
    trigger.spent = false;
    trigger.last.reset();
  }
}

void VoiceManager::stop(VoiceState& voice, std::uint64_t frame, float fade, const UpdateTime& time) {
  const BusClock& clock = categories_.clock(voice.bus);
  const std::uint64_t start = BusClock::whole(voice.time_at(clock, frame));
  const bool is_exact = frame > time.now;
  const std::uint64_t frames = time.frames(is_exact ? std::max(double{fade}, exact_glide) : fade);
  const bool starts_first = voice.start_time ? BusClock::whole(*voice.start_time) < start : voice.start_frame < frame;
  // One that will not be sounding has nothing to fade.
  if (frames == 0 || !(is_exact ? starts_first : (voice.begun() && !voice.held))) {
    voice.stop_time = 0;
  } else if (start + frames < voice.stop_time) {
    voice.stop_time = start + frames;
    voice.ending = {voice.volume.at(start), 0, start, start + frames, true};
  }
}

}  // namespace knell
