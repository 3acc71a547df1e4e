#include "voices/voice_manager.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <cmath>

#include "voices/channel_panner.hpp"

namespace knell {
namespace {

// A sound at least this long waits for its voice to come back. A shorter one would be over by then.
constexpr double long_sound_seconds = 3;

void report_warnings(const SoundDefinition& sound, Logger& logger) {
  if (!sound.warnings_reported || sound.warnings_reported->exchange(true)) return;
  for (const std::string& warning : std::span{sound.warnings}.subspan(sound.parts_warnings))
    logger.log(LogLevel::warning, sound.named({warning}).message);
}

bool is_long(const Playhead& playhead) {
  const Timeline& timeline = playhead.timeline;
  return static_cast<double>(timeline.end() - timeline.first()) >= long_sound_seconds * playhead.source->format().rate;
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

VoiceManager::VoiceManager(int most_playing, int most_mixed, VoiceTable& voices, const CategoryTable& categories,
                           TrackPool& tracks, Logger& logger)
    : voices_(voices), categories_(categories), tracks_(tracks), logger_(logger), ranker_(most_playing, most_mixed) {
  begun_out_of_range_.reserve(most_playing);
}

// This and `assign()` are flattened, since they take each voice through many small steps.
HWY_FLATTEN void VoiceManager::listen(const UpdateTime& time, const Listeners& listeners, AcousticModel& acoustics) {
  ++update_;
  ranker_.clear();
  begun_out_of_range_.clear();
  for (VoiceState* voice : voices_.all()) {
    // One that another thread is still making starts in a later update.
    if (!voice->playhead.source && !voice->is_cut() && !time.may_wait && !voice->chosen->content->make_unless_busy())
      continue;
    const bool alive = (voice->playhead.source || load(*voice, time)) && advance(*voice, time);
    if (!alive) {
      voices_.end(*voice);
    } else if (voice->paused || categories_.influence(voice->bus).paused) {
      voice->held = true;
      tracks_.pause(voice->playhead, time.seconds);
    } else {
      offer(*voice, time, listeners);
    }
  }
  ranker_.resolve(acoustics, listeners, time.seconds);
}

HWY_NOINLINE bool VoiceManager::load(VoiceState& voice, const UpdateTime& time) {
  ++stats_.started;
  report_warnings(*voice.sound, logger_);
  if (voice.is_cut() && !voice.chosen->content->is_made()) return false;
  // After the first failure there is nothing more to say, and saying it would allocate.
  if (voice.chosen->content->has_reported_failure() || !load_and_report(*voice.chosen, logger_)) return false;
  voice.held = true;
  Playhead& playhead = voice.playhead = Playhead::at_start_of(voice.chosen, time.rate);
  // Loop points set on a set of variations apply to each of them.
  const SoundSettings& outer = voice.sound->settings;
  const SoundDefinition& looping = outer.loop_start || outer.loop_end ? *voice.sound : *voice.chosen;
  if (voice.loop && playhead.can_loop())
    playhead.timeline = {0, playhead.source->frames(), looping.loop_in(playhead.source->format())};
  return true;
}

HWY_NOINLINE void VoiceManager::reschedule(VoiceState& voice, const BusClock& clock) {
  if (!voice.start_time) voice.start_time = clock.time_if_running(voice.start_frame);
  const std::uint64_t frame = clock.frame_at(*voice.start_time);
  if (frame == voice.start_frame) return;
  // A track knows its start on the engine's clock, so one that is waiting gives way to another.
  tracks_.close(voice.playhead);
  voice.start_frame = frame;
}

bool VoiceManager::advance(VoiceState& voice, const UpdateTime& time) {
  const BusClock& clock = categories_.clock(voice.bus);
  if (voice.start_frame > time.now) reschedule(voice, clock);
  const std::uint64_t now = std::max(time.now, voice.start_frame);
  tracks_.advance(voice.playhead, now, voice.held || now > time.now);
  if (voice.seek_to) tracks_.seek(voice.playhead, *voice.seek_to);
  voice.seek_to.reset();

  if (BusClock::whole(clock.now()) >= voice.stop_time) {
    tracks_.close(voice.playhead);
    return false;
  }
  if (!tracks_.has_run_out(voice.playhead)) return true;
  tracks_.let_finish(voice.playhead);
  return false;
}

float VoiceManager::pitch_of(const VoiceState& voice) const {
  const float pitch =
      voice.own_pitch * voice.pitch.at(categories_.clock(voice.bus).next()) * categories_.influence(voice.bus).pitch;
  return std::clamp(pitch, min_pitch, max_pitch);
}

void VoiceManager::offer(VoiceState& voice, const UpdateTime& time, const Listeners& listeners) {
  const BusClock& clock = categories_.clock(voice.bus);
  voice.held = false;
  if (voice.fade_in > 0) {
    const std::uint64_t start = BusClock::whole(clock.time_at(voice.playhead.position_at));
    voice.volume = {0, voice.volume.to, start, start + time.frames(voice.fade_in)};
    voice.fade_in = 0;
  }
  if (!voice.begun() && voice.start_frame < time.next) voice.begun_in_update = update_;
  voice.playhead.step = voice.playhead.rate_ratio * pitch_of(voice);

  // Silent samples count as faint rather than as nothing, since a track must not be lost to a rest in the sound.
  const float gain = voice.own_gain * voice.volume.highest_from(BusClock::whole(clock.now())) *
                     std::max(voice.playhead.level_to_come(), 1e-9F);
  // Two updates ahead, so that one late update does not make a start late.
  const bool due = voice.start_frame < time.next + std::max(time.next - time.now, time.frames(0.03));
  if (ranker_.consider(voice, gain, categories_.influence(voice.bus).gain, due, listeners)) return;
  tracks_.close(voice.playhead);
  if (has_just_begun(voice)) begun_out_of_range_.push_back(&voice);
}

HWY_FLATTEN void VoiceManager::assign(const UpdateTime& time, const Listeners& listeners, const VoicePanner& panner,
                                      bool doppler) {
  stats_.mixed = 0;
  for (const Heard& heard : ranker_.all()) {
    if (heard.wins)
      win(heard, time, listeners, panner, doppler);
    else
      lose(heard);
    heard.voice->judged = heard.voice->judged || heard.due;
  }
  stats_.peak_mixed = std::max(stats_.peak_mixed, stats_.mixed);
}

void VoiceManager::lose(const Heard& heard) {
  VoiceState& voice = *heard.voice;
  const bool had_track = voice.playhead.has_track();
  tracks_.close(voice.playhead);
  const bool crowded_out = heard.due && heard.is_audible();
  if (!crowded_out) return;
  if (!voice.judged)
    ++stats_.dropped;
  else if (had_track)
    ++stats_.stolen;
  if (!is_long(voice.playhead)) voices_.end(voice);
}

void VoiceManager::win(const Heard& heard, const UpdateTime& time, const Listeners& listeners,
                       const VoicePanner& panner, bool doppler) {
  VoiceState& voice = *heard.voice;
  Emitter& emitter = voice.emitter;
  if (voice.spatial && doppler) voice.playhead.step *= listeners.doppler(emitter);
  if (!voice.playhead.has_track() &&
      !tracks_.open(voice.playhead,
                    {voice.bus, voice.spatial, voice.begun() && !has_just_begun(voice), time.seconds})) {
    voice.held = true;
    return;
  }
  stats_.mixed += voice.begun() ? 1 : 0;

  TrackPlan& plan = tracks_.plan_of(voice.playhead);
  plan.step = voice.playhead.step;
  const BusClock& clock = categories_.clock(voice.bus);
  plan.volume = clock.in_engine_frames(voice.volume);
  const ChannelPanner channels{panner, voice.playhead, tracks_.strips_of(voice.playhead)};
  if (voice.spatial)
    channels.place_spatial(emitter, heard.arrival, listeners.bearing(emitter, heard.arrival), voice.own_gain);
  else
    channels.place_flat(heard.arrival, voice.own_gain, voice.pan.at(clock.next()), listeners[0]);
}

float VoiceManager::level_now(const VoiceState& voice) const {
  const Playhead& playhead = voice.playhead;
  // A sound is announced by its loudest part, since its first moment may be quiet.
  const bool announced = has_just_begun(voice) && playhead.source->kind() != Source::Kind::live;
  return announced ? playhead.level_to_come() : playhead.level_now();
}

}  // namespace knell
