// The voice loop: each update moves every voice on, ranks them, and gives the winners' layers their tracks.

#include "voices/voice_manager.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <cmath>
#include <new>
#include <tuple>

#include "voices/channel_panner.hpp"
#include "voices/voice_curves.hpp"

namespace knell {
namespace {

// A sound at least this long waits for its voice to come back. A shorter one would be over by then.
constexpr double long_sound_seconds = 3;
// Enough voices' work to cover the wait for memory.
constexpr std::size_t voices_ahead = 8;

void report_warnings(const SoundDefinition& sound, Logger& logger) {
  if (!sound.warnings_reported || sound.warnings_reported->exchange(true)) return;
  for (const std::string& warning : std::span{sound.warnings}.subspan(sound.parts_warnings))
    logger.log(LogLevel::warning, sound.named({warning}).message);
}

/// Seconds from its voice's start, at its own pitch.
double end_of(const Layer& layer) {
  const Timeline& timeline = layer.playhead.timeline;
  const auto frames = static_cast<double>(timeline.end() - timeline.first());
  return layer.shaping.delay + frames / layer.playhead.source->format().rate;
}

bool is_long(const VoiceState& voice) {
  return !voice.triggers.empty() ||
         std::ranges::any_of(voice.layers, [](const Layer& layer) { return end_of(layer) >= long_sound_seconds; });
}

/// The highest amplitude that any of its layers has yet to reach, before the voice's own volume.
float level_to_come(const VoiceState& voice, const UpdateTime& time) {
  float level = 0;
  for (const Layer& layer : voice.layers) {
    if (layer.over) continue;
    // Whether it is indoors is not known until it has been traced.
    const float curves = voice.follows_indoors && !voice.indoors ? 1 : layer.level.highest_from(time.now);
    // Silent samples count as faint rather than as nothing, since a track must not be lost to a rest in the sound.
    level = std::max(level, layer.gain * curves * std::max(layer.playhead.level_to_come(), 1e-9F));
  }
  return level;
}

void cut_to_shape(Layer& layer) {
  Playhead& playhead = layer.playhead;
  const Shaping& shaping = layer.shaping;
  const AudioFormat& format = playhead.source->format();
  const auto frame = [&](double seconds) {
    return std::llround(std::clamp(seconds * format.rate, 0.0, static_cast<double>(format.frames)));
  };
  const SoundDefinition& looping = shaping.loop_points != nullptr ? *shaping.loop_points : **layer.sound;
  const std::int64_t first = frame(shaping.trim.from), last = std::max<std::int64_t>(first, frame(shaping.trim.to));
  const bool loops = shaping.loop && first < last;
  playhead.timeline = {first, last, loops ? std::optional{looping.loop_in(format)} : std::nullopt,
                       frame(shaping.crossfade)};
  playhead.position = static_cast<double>(first) + layer.resume_at.value_or(0) * format.rate;
  if (layer.left_loop_at) playhead.timeline.leave_loop(first + std::llround(*layer.left_loop_at * format.rate));
}

/// As when a trim is given in milliseconds.
void warn_if_trimmed_away(const VoiceState& voice, Logger& logger) {
  const auto is_trimmed_away = [](const Layer& layer) {
    const Playhead& playhead = layer.playhead;
    return playhead.can_loop() && playhead.source->frames() > 0 &&
           playhead.timeline.first() >= playhead.source->frames();
  };
  if (voice.layers.empty() || !std::ranges::all_of(voice.layers, is_trimmed_away)) return;
  if ((*voice.layers[0].sound)->content->claim_error_report())
    logger.log(LogLevel::warning, voice.sound->named({"its trim, in seconds, starts past its end"}).message);
}

}  // namespace

Status load_and_report(const SoundDefinition& sound, Logger& logger) {
  report_warnings(sound, logger);
  for (const auto& part : sound.parts) static_cast<void>(load_and_report(*part, logger));
  Status loaded = sound.load();
  if (!loaded && sound.content && sound.content->claim_error_report())
    logger.log(LogLevel::error, loaded.error().message);
  return loaded;
}

VoiceManager::VoiceManager(int most_playing, int most_mixed, const Shared& shared)
    : voices_(shared.voices),
      categories_(shared.categories),
      tracks_(shared.tracks),
      parameters_(shared.parameters),
      history_(shared.history),
      random_(shared.random),
      logger_(shared.logger),
      ranker_(most_playing, most_mixed),
      layer_budget_(layer_budget(most_mixed)) {
  winners_.reserve(most_mixed);
  begun_out_of_range_.reserve(most_playing);
  waits_.reserve(usual_waits);
  ramping_.reserve(most_playing);
  markers_.reserve(1024);
}

// This and `assign()` are flattened, since they take each voice through many small steps. Whatever they call that is
// large or rare must be HWY_NOINLINE, in any file: a unity build would otherwise take minutes to inline it all.
HWY_FLATTEN void VoiceManager::listen(const UpdateTime& time, const Listeners& listeners, AcousticModel& acoustics) {
  ++update_;
  listeners_ = &listeners;
  acoustics_ = &acoustics;
  longest_frame_ = std::max(time.seconds, longest_frame_ * std::exp(-time.seconds / 5));
  horizon_ = std::max(time.soon, time.now + time.frames(std::clamp(2.0 * longest_frame_, 0.15, 1.0)));
  near_horizon_ = std::max(time.soon, time.now + time.frames(std::min(2.0 * longest_frame_, 0.15)));
  ranker_.clear();
  begun_out_of_range_.clear();
  markers_.clear();
  if (!waits_.empty()) resolve_waits(time);
  // By index, since triggers add voices on the way.
  for (std::size_t i = 0; i < voices_.all().size(); ++i) {
    if (i + voices_ahead < voices_.all().size()) voices_.all()[i + voices_ahead]->prefetch();
    VoiceState& voice = *voices_.all()[i];
    if (!bring_up(voice, time)) continue;
    if (is_paused(voice)) {
      voice.held = true;
      voice.mixed = false;
      for (Layer& layer : voice.layers) tracks_.pause(layer.playhead, time.seconds);
    } else {
      offer(voice, time);
    }
  }
  ranker_.resolve(acoustics, listeners, time.seconds);
}

bool VoiceManager::bring_up(VoiceState& voice, const UpdateTime& time) {
  if (voice.advanced_in_update == update_) return voice.loaded && !voice.ended;
  voice.advanced_in_update = update_;
  if (voice.was_paused) voice.lag += categories_.clock(voice.bus).elapsed();
  if (voice.owner != nullptr) follow_owner(voice);
  voice.was_paused = voice.paused;
  if ((!voice.loaded && !load(voice, time)) || !advance(voice, time)) return false;
  if (voice.has_curves) {
    supply_parameters(voice, time);
    shape(voice, time);
  }
  set_steps(voice);
  return true;
}

HWY_NOINLINE bool VoiceManager::load(VoiceState& voice, const UpdateTime& time) {
  // One that another thread is still making starts in a later update.
  const auto is_busy = [&](const Layer& layer) {
    LazyContent& content = *(*layer.sound)->content;
    return voice.is_cut() ? !content.is_made() : !time.may_wait && !content.make_unless_busy();
  };
  if (std::ranges::any_of(voice.layers, is_busy)) {
    if (voice.is_cut()) cut(voice, voice.stopped_by);
    return false;
  }
  // Repeats count as they start.
  if (!voice.layers.empty() && voice.owner == nullptr) ++stats_.started;
  report_warnings(*voice.sound, logger_);
  double end = 0;
  std::size_t failed = 0;
  for (Layer& layer : voice.layers) {
    // After the first failure there is nothing more to say, and saying it would allocate.
    if (const auto& sound = *layer.sound; sound->content->has_reported_failure() || !load_and_report(*sound, logger_)) {
      layer.sound = &SoundAccess::definition(silence_);
      if (++failed == voice.layers.size() && voice.triggers.empty()) {
        cut(voice, Ending::failed);
        return false;
      }
    }
    layer.playhead = Playhead::at_start_of(*layer.sound, time.rate);
    layer.playhead.position_at = BusClock::never;
    if (layer.playhead.can_loop()) cut_to_shape(layer);
    end = std::max(end, end_of(layer));
  }
  for (Layer& layer : voice.layers) {
    const Shaping& shaping = layer.shaping;
    const double rate = layer.playhead.source->format().rate;
    layer.playhead.fade_in = std::llround(shaping.fade_in * rate);
    layer.playhead.fade_out =
        std::llround(std::max(shaping.fade_out, shaping.whole_fade_out - (end - end_of(layer))) * rate);
  }
  warn_if_trimmed_away(voice, logger_);
  choose_leads(voice);
  if (!voice.start_time) voice.start_time = categories_.clock(voice.bus).time_if_running(voice.start_frame) - voice.lag;
  voice.start_frame = BusClock::never;
  voice.loaded = true;
  return true;
}

HWY_NOINLINE void VoiceManager::schedule(VoiceState& voice, const UpdateTime& time) {
  const BusClock& clock = categories_.clock(voice.bus);
  // A voice begins, for its cue and its limits, with its first layer.
  const double delay = voice.triggers.empty() && !voice.layers.empty()
                           ? std::ranges::min_element(voice.layers, {}, &Layer::wait)->wait
                           : 0;
  if (voice.start_frame > time.now) voice.start_frame = voice.frame_at(clock, *voice.start_time + delay);
  for (Layer& layer : voice.layers) {
    Playhead& playhead = layer.playhead;
    if (playhead.position_at <= time.now) continue;
    const std::uint64_t frame = voice.frame_at(clock, *voice.start_time + layer.wait);
    // A track knows its start on the engine's clock, so one that is waiting gives way to another.
    if (frame != playhead.position_at) tracks_.close(playhead);
    playhead.position_at = frame;
  }
}

HWY_NOINLINE void VoiceManager::seek(VoiceState& voice, const UpdateTime& time) {
  const double seconds = *std::exchange(voice.seek_to, std::nullopt);
  const double since_start = std::max(0.0, voice.sound_time(categories_.clock(voice.bus)) - voice.skipped);
  voice.skipped = seconds * time.rate - since_start;
  ++voice.seeks;
  for (Layer& layer : voice.layers) {
    tracks_.seek(layer.playhead, std::max(0.0, seconds - layer.shaping.delay));
    layer.wait = since_start + std::max(0.0, layer.shaping.delay - seconds) * time.rate;
    if (layer.playhead.position_at > time.now || layer.wait > since_start) layer.playhead.position_at = BusClock::never;
    layer.over = false;
  }
  for (Score& score : voice.scores) score.announced.reset();
  for (Trigger& trigger : voice.triggers) trigger.last.reset();
  schedule(voice, time);
}

bool VoiceManager::advance(VoiceState& voice, const UpdateTime& time) {
  const auto waits = [&](const Layer& layer) { return layer.playhead.position_at > time.now; };
  if (voice.start_frame > time.now || std::ranges::any_of(voice.layers, waits)) schedule(voice, time);
  if (voice.layers.size() != 1)
    advance_in_step(voice, time);
  else if (!waits(voice.layers[0]))
    tracks_.advance(voice.layers[0].playhead, time.now, voice.held);
  if (voice.seek_to) seek(voice, time);

  const bool stopped =
      voice.stop_time != VoiceState::never && voice.heard_time(categories_.clock(voice.bus).now()) >= voice.stop_time;
  bool goes_on = false;
  for (Layer& layer : voice.layers) {
    if (stopped) tracks_.close(layer.playhead);
    if (stopped || (tracks_.has_run_out(layer.playhead) && !tracks_.is_end_unheard(layer.playhead, time.rendered))) {
      tracks_.let_finish(layer.playhead);
      layer.over = true;
    }
    goes_on = goes_on || !layer.over;
  }
  if (goes_on || voice.owned > 0 || (!stopped && !std::ranges::all_of(voice.triggers, &Trigger::spent))) return true;
  if (!stopped && !voice.scores.empty()) announce(voice, time);
  voices_.end(voice, stopped ? voice.stopped_by : Ending::finished);
  return false;
}

/// A track glides to a new pitch, so the layers that have none go by one that has.
HWY_NOINLINE void VoiceManager::advance_in_step(VoiceState& voice, const UpdateTime& time) {
  double pace = 1;
  for (const bool tracked : {true, false}) {
    for (Layer& layer : voice.layers) {
      Playhead& playhead = layer.playhead;
      if (playhead.has_track() != tracked || playhead.position_at >= time.now) continue;
      const double before = playhead.position,
                   expected = static_cast<double>(time.now - playhead.position_at) * playhead.step;
      if (!tracked) playhead.step *= pace;
      tracks_.advance(playhead, time.now, voice.held);
      if (tracked && playhead.source->kind() == Source::Kind::clip && layer.tone.pitch == layer.shaping.tone.pitch &&
          !tracks_.has_run_out(playhead))
        pace = (playhead.position - before) / expected;
    }
  }
}

void VoiceManager::set_steps(VoiceState& voice) {
  const float pitch =
      voice.heard_value(voice.pitch, categories_.clock(voice.bus).next()) * categories_.influence(voice.bus).pitch;
  for (Layer& layer : voice.layers) layer.playhead.step = voice.step_of(layer, layer.tone.pitch * pitch);
}

HWY_NOINLINE void VoiceManager::supply_parameters(VoiceState& voice, const UpdateTime& time) {
  Emitter& emitter = voice.emitter;
  if (voice.spatial && !emitter.placed_at) listeners_->assign(emitter);
  const Viewpoint& viewpoint = listeners_->of(emitter);
  const bool in_level = voice.spatial && viewpoint.is_in_level(emitter);
  voice.distance = voice.spatial ? viewpoint.distance_to(emitter) : 0;
  if (!in_level) voice.indoors = acoustics_->indoors(emitter.listener);
  if (voice.owner != nullptr) {
    voice.speed = voice.owner->speed;
  } else if (voice.follows_speed) {
    const bool moves_itself = voice.spatial && !emitter.rides;
    if (!voice.motion) voice.motion.emplace();
    voice.motion->update(moves_itself ? emitter.position : viewpoint.ears().position,
                         moves_itself ? emitter.velocity : std::nullopt, time.seconds);
    voice.speed = length(voice.motion->velocity());
  }
}

HWY_NOINLINE void VoiceManager::shape(VoiceState& voice, const UpdateTime& time) {
  const VoiceCurves curves{voice, parameters_};
  for (Layer& layer : voice.layers)
    if (layer.shaping.curve_count > 0) curves.shape(layer, time, !voice.held && layer.playhead.position_at < time.soon);
}

Ruler VoiceManager::ruler(const Score& score, const VoiceState& voice, const UpdateTime& time) const {
  return {score, voice, categories_.clock(voice.bus), categories_.influence(voice.bus).pitch, is_paused(voice), time};
}

HWY_NOINLINE void VoiceManager::announce(VoiceState& voice, const UpdateTime& time) {
  std::uint64_t until = time.soon;
  if (voice.stop_time != VoiceState::never)
    until = std::min(until, voice.frame_at(categories_.clock(voice.bus), static_cast<double>(voice.stop_time)));
  for (Score& score : voice.scores) {
    const Ruler own = ruler(score, voice, time);
    const double start = own.place_at(std::max(time.now, voice.start_frame));
    const double from = score.announced.value_or(std::max(0.0, start)), to = own.place_at(until);
    if (to <= from) continue;
    own.list_events(from, to, voice.played().handle, markers_);
    score.announced = to;
  }
}

void VoiceManager::offer(VoiceState& voice, const UpdateTime& time) {
  const BusClock& clock = categories_.clock(voice.bus);
  const auto now = [&] { return voice.heard_time(clock.now()); };
  voice.held = false;
  if (voice.fade_in > 0 && !voice.awaiting) {
    const std::uint64_t start = std::max(now(), BusClock::whole(*voice.start_time));
    voice.volume = {0, voice.volume.to, start, start + time.frames(std::exchange(voice.fade_in, 0.0F)), true};
    if (voice.ending) voice.ending->from = voice.volume.at(voice.ending->start);
  }
  if (voice.ending &&
      (voice.volume.end <= now() || voice.ending->start < voice.heard_time(static_cast<double>(clock.next()))))
    voice.volume = *std::exchange(voice.ending, std::nullopt);
  if (!voice.begun() && voice.start_frame < time.next) voice.begun_in_update = update_;
  if (voice.release_time) leave_loops(voice, time);
  if (!voice.plain) fire_triggers(voice, time);

  const bool has_layers = !std::ranges::all_of(voice.layers, &Layer::over);
  const Reach reach = has_layers ? place_for_update(voice, *listeners_) : Reach{};
  voice.in_earshot = reach.gain != 0;
  if (voice.in_earshot) {
    const bool due = voice.start_frame < time.soon;
    ranker_.add(voice, reach, level_to_come(voice, time) * voice.volume_to_come(clock),
                categories_.influence(voice.bus).gain, due, *listeners_);
    if (!voice.admitted && due &&
        !admit(voice.counts_as != nullptr ? *voice.counts_as : voice.sound, std::max(voice.start_frame, time.now), time,
               &voice, reach.gain * voice.volume_to_come(clock) * categories_.influence(voice.bus).gain)) {
      ranker_.forget_last();
      stats_.started -= voice.owner == nullptr ? 1 : 0;
      cut(voice, Ending::too_soon);
    }
    voice.admitted = voice.admitted || due;
    return;
  }
  close_tracks(voice);
  if (!voice.plain) announce(voice, time);
  if (!has_just_begun(voice) || !has_layers) return;
  begun_out_of_range_.push_back(&voice);
  stats_.started += voice.owner != nullptr ? 1 : 0;
}

HWY_FLATTEN void VoiceManager::assign(const UpdateTime& time, const Listeners& listeners, const VoicePanner& panner,
                                      bool doppler) {
  listeners_ = &listeners;
  stats_.mixed = 0;
  // Each step of a voice waits on square roots and divisions. In short passes, those of different voices overlap.
  std::size_t layers = 0;
  for (Heard& heard : ranker_.all()) {
    take_arrival(heard, time);
    if (!heard.wins) continue;
    layers += heard.voice->layers.size();
    if (doppler && heard.voice->spatial) listeners.follow(heard.voice->emitter);
  }
  if (layers > layer_budget_) keep_within_layer_budget(time);
  for (Heard& heard : ranker_.all())
    if (heard.wins) locate(heard, doppler);
  for (const Heard& heard : ranker_.all()) {
    VoiceState& voice = *heard.voice;
    // A newer copy may have stopped it since it was ranked.
    if (heard.wins && !voice.is_cut())
      win(heard, time, panner);
    else
      lose(heard);
    voice.judged = voice.judged || heard.due;
    if (voice.plain) continue;
    if (!voice.scores.empty()) announce(voice, time);
    stats_.started += voice.owner != nullptr && has_just_begun(voice) ? 1 : 0;
  }
  stats_.peak_mixed = std::max(stats_.peak_mixed, stats_.mixed);
  if (!markers_.empty()) order_markers(time);
}

HWY_NOINLINE void VoiceManager::order_markers(const UpdateTime& time) {
  std::ranges::sort(markers_, {}, [](const MarkerEvent& event) {
    return std::tuple{event.frame, event.voice.index, event.kind, event.name.data()};
  });
  for (MarkerEvent& event : markers_)
    event.seconds = (static_cast<double>(event.frame) - static_cast<double>(time.rendered)) / time.rate;
}

void VoiceManager::take_arrival(Heard& heard, const UpdateTime& time) {
  VoiceState& voice = *heard.voice;
  voice.heard_gain = heard.arrival.gain;
  voice.heard_distance = heard.arrival.distance;
  if (voice.owner != nullptr) {
    voice.owner->heard_gain = voice.heard_gain;
    voice.owner->heard_distance = voice.heard_distance;
    if (heard.traced) voice.owner->indoors = heard.arrival.indoors;
  }
  if (voice.has_curves && heard.traced && voice.spatial) correct_curves(heard, time);
  // How late it arrives is settled once it is due.
  if (!voice.judged && !voice.is_restored) delay_by_its_way(heard, time);
}

HWY_NOINLINE void VoiceManager::correct_curves(const Heard& heard, const UpdateTime& time) {
  VoiceState& voice = *heard.voice;
  const Viewpoint& viewpoint = listeners_->of(voice.emitter);
  if (!viewpoint.is_in_level(voice.emitter)) return;
  const bool is_first = !voice.judged || (voice.follows_indoors && !voice.indoors);
  if (voice.follows_indoors) voice.indoors = heard.arrival.indoors;
  // Later changes wait for the next update.
  if (!is_first || (!voice.follows_indoors && listeners_->size() == 1)) return;
  voice.distance = viewpoint.distance_to(voice.emitter);
  voice.held = true;
  shape(voice, time);
  set_steps(voice);
  voice.held = false;
}

HWY_NOINLINE void VoiceManager::delay_by_its_way(Heard& heard, const UpdateTime& time) {
  VoiceState& voice = *heard.voice;
  const double travel = std::round(double{heard.travel_seconds(acoustics_->face().settings().physical)} * time.rate);
  if (travel == voice.travel || (voice.begun() && !has_just_begun(voice))) return;
  voice.travel = travel;
  voice.start_frame = BusClock::never;
  for (Layer& layer : voice.layers) layer.playhead.position_at = BusClock::never;
  schedule(voice, time);
  voice.begun_in_update = voice.start_frame < time.next ? update_ : 0;
  heard.due = voice.start_frame < time.soon;
  heard.wins = heard.wins && heard.due;
}

HWY_NOINLINE void VoiceManager::keep_within_layer_budget(const UpdateTime& time) {
  winners_.clear();
  for (Heard& heard : ranker_.all())
    if (heard.wins) winners_.push_back(&heard);
  // One that is mixed keeps a lead, or two alike would swap to and fro.
  const auto rank = [](const Heard* heard) {
    return std::tuple{!heard->due, -std::int64_t{heard->voice->priority},
                      -heard->loudness * (heard->voice->mixed ? 1.25F : 1), heard};
  };
  std::ranges::sort(winners_, {}, rank);
  std::size_t left = layer_budget_;
  for (Heard* heard : winners_) {
    const auto wanted = static_cast<std::size_t>(
        std::ranges::count_if(heard->voice->layers, [&](const Layer& layer) { return !layer.is_silent(time.now); }));
    heard->wins = wanted <= left;
    left -= heard->wins ? wanted : 0;
  }
}

void VoiceManager::close_tracks(VoiceState& voice) {
  for (Layer& layer : voice.layers) tracks_.close(layer.playhead);
  voice.mixed = false;
  if (std::exchange(voice.doppler, 1.0F) != 1) set_steps(voice);
}

HWY_NOINLINE void VoiceManager::cut(VoiceState& voice, Ending why) {
  for (Layer& layer : voice.layers) tracks_.close(layer.playhead);
  voice.stopped_by = why;
  voice.stop_time = 0;
  if (voice.owned == 0) voices_.end(voice, why);
}

void VoiceManager::lose(const Heard& heard) {
  VoiceState& voice = *heard.voice;
  const bool was_mixed = voice.mixed;
  close_tracks(voice);
  const bool crowded_out = heard.due && heard.is_audible() && !voice.is_cut();
  if (!crowded_out) return;
  if (!voice.judged)
    ++stats_.dropped;
  else if (was_mixed)
    ++stats_.stolen;
  if (!is_long(voice)) voices_.end(voice, Ending::crowded_out);
}

void VoiceManager::locate(Heard& heard, bool doppler) {
  VoiceState& voice = *heard.voice;
  if (!voice.spatial) return;
  const float shift = doppler ? listeners_->doppler(voice.emitter) : 1;
  if (std::exchange(voice.doppler, shift) != shift) set_steps(voice);
  // Made where it lies, since copying what has only just been written stalls the processor.
  new (&heard.bearing) Bearing(listeners_->bearing(voice.emitter, heard.arrival));
}

void VoiceManager::win(const Heard& heard, const UpdateTime& time, const VoicePanner& panner) {
  VoiceState& voice = *heard.voice;
  Emitter& emitter = voice.emitter;
  const BusClock& clock = categories_.clock(voice.bus);
  const float reverb_send = emitter.reverb_send;

  voice.mixed = false;
  for (Layer& layer : voice.layers) {
    Playhead& playhead = layer.playhead;
    // One that waits for another voice may yet move, and so needs no track until it is near.
    if (layer.is_silent(time.now) ||
        (playhead.position_at >= horizon_ && (voice.awaiting || voice.travel > 0 || layer.wait > 0))) {
      tracks_.close(playhead);
      continue;
    }
    if (!playhead.has_track() &&
        !tracks_.open(playhead, {voice.bus, voice.spatial, voice.begun() && !has_just_begun(voice), time.seconds})) {
      voice.held = voice.layers.size() == 1;
      continue;
    }
    voice.mixed = true;
    TrackPlan& plan = tracks_.plan_of(playhead);
    plan.step = playhead.step;
    plan.volume = voice.volume_in_engine_frames(clock);
    plan.level = layer.level;
    plan.low_pass_hz = layer.tone.low_pass_or_zero();
    plan.high_pass_hz = layer.tone.high_pass;
    const ChannelPanner channels{panner, playhead, tracks_.strips_of(playhead)};
    emitter.reverb_send = reverb_send * layer.tone.reverb_send;
    if (voice.spatial)
      channels.place_spatial(emitter, heard.arrival, heard.bearing, layer.gain);
    else
      channels.place_flat(heard.arrival, layer.gain, voice.heard_value(voice.pan, clock.next()), (*listeners_)[0]);
  }
  emitter.reverb_send = reverb_send;
  stats_.mixed += voice.mixed && voice.begun() ? 1 : 0;
}

float VoiceManager::level_now(const VoiceState& voice, const UpdateTime& time) const {
  float power = 0;
  for (const Layer& layer : voice.layers) {
    const Playhead& playhead = layer.playhead;
    // A sound is announced by its loudest part, since its first moment may be quiet.
    const bool announced = has_just_begun(voice) && playhead.source->kind() != Source::Kind::live;
    if (layer.over || (!announced && playhead.position_at >= time.next)) continue;
    const float level = (announced ? playhead.level_to_come() : playhead.level_now()) * layer.gain * layer.level.to;
    power += level * level;
  }
  return std::sqrt(power);
}

}  // namespace knell
