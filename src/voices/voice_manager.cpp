#include "voices/voice_manager.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <cmath>

namespace knell {
namespace {

// A sound at least this long waits for its voice to come back. A shorter one would be over by then.
constexpr double long_sound_seconds = 3;
// The RMS level assumed for samples that are yet to be decoded or pushed.
constexpr float unknown_level = 0.15F;

void report_warnings(const SoundDefinition& sound, Logger& logger) {
  if (!sound.warnings_reported || sound.warnings_reported->exchange(true)) return;
  for (const std::string& warning : std::span{sound.warnings}.subspan(sound.parts_warnings))
    logger.log(LogLevel::warning, sound.named({warning}).message);
}

/// The highest level that the voice's samples have yet to reach.
float level_to_come(const VoiceState& voice) {
  if (voice.content->stream || voice.content->live) return unknown_level;
  const std::int64_t frame = static_cast<std::int64_t>(voice.position);
  return voice.content->clip.level_from(voice.timeline.earliest_ahead(frame));
}

bool is_long(const VoiceState& voice) {
  return voice.timeline.loops() || voice.content->live || voice.content->format.seconds() >= long_sound_seconds;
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
    const bool alive = (voice->content != nullptr || load(*voice, time)) && advance(*voice, time);
    if (!alive) {
      voices_.end(*voice);
    } else if (voice->paused || categories_.influence(voice->bus).paused) {
      voice->held = true;
      tracks_.close(*voice);
    } else {
      offer(*voice, time, listeners);
    }
  }
  ranker_.resolve(acoustics, listeners, time.seconds);
}

HWY_NOINLINE bool VoiceManager::load(VoiceState& voice, const UpdateTime& time) {
  ++stats_.started;
  report_warnings(*voice.sound, logger_);
  // After the first failure there is nothing more to say, and saying it would allocate.
  if (voice.chosen->content->has_reported_failure() || !load_and_report(*voice.chosen, logger_)) return false;
  voice.content = voice.chosen->content->peek();
  const AudioFormat& format = voice.content->format;
  voice.rate_ratio = static_cast<double>(format.rate) / time.rate;
  voice.held = true;
  if (voice.content->live) {
    voice.timeline = {FrameRing::endless, std::nullopt};
    voice.position = static_cast<double>(voice.content->live->ring.reading_at());
    return true;
  }
  // Loop points set on a set of variations apply to each of them.
  const SoundSettings& outer = voice.sound->settings;
  const SoundDefinition& looping = outer.loop_start || outer.loop_end ? *voice.sound : *voice.chosen;
  voice.timeline = {format.frames, voice.loop ? std::optional{looping.loop_in(format)} : std::nullopt};
  return true;
}

HWY_NOINLINE void VoiceManager::reschedule(VoiceState& voice, const BusClock& clock) {
  if (!voice.start_time) voice.start_time = clock.time_if_running(voice.start_frame);
  const std::uint64_t frame = clock.frame_at(*voice.start_time);
  if (frame == voice.start_frame) return;
  // A track knows its start on the engine's clock, so one that is waiting gives way to another.
  tracks_.close(voice);
  voice.start_frame = frame;
}

bool VoiceManager::advance(VoiceState& voice, const UpdateTime& time) {
  LiveFeed* live = voice.content->live.get();
  const BusClock& clock = categories_.clock(voice.bus);
  if (voice.start_frame > time.now) reschedule(voice, clock);
  const std::uint64_t now = std::max(time.now, voice.start_frame);
  if (voice.track != VoiceState::no_track) {
    // The mixer may have gone on since this update began.
    const auto [position, frame] = tracks_.status_of(voice).place();
    if (frame != 0)
      voice.position = std::max(0.0, position - static_cast<double>(frame - std::min(frame, now)) * voice.step);
  } else if (!voice.held && time.now > voice.position_at) {
    voice.position += static_cast<double>(time.now - voice.position_at) * voice.step;
    if (live != nullptr) voice.position = static_cast<double>(live->skip_to(static_cast<std::int64_t>(voice.position)));
  }
  voice.position_at = now;

  if (voice.seek_to && live == nullptr) {
    tracks_.close(voice);
    voice.position = std::round(*voice.seek_to * voice.content->format.rate);
  }
  voice.seek_to.reset();

  if (BusClock::whole(clock.now()) >= voice.stop_time) {
    tracks_.close(voice);
    return false;
  }
  if (!has_run_out(voice)) return true;
  tracks_.let_finish(voice);
  return false;
}

bool VoiceManager::has_run_out(const VoiceState& voice) {
  const std::int64_t end = voice.content->live ? voice.content->live->ring.end() : voice.timeline.end();
  if (voice.position >= static_cast<double>(end)) return true;
  // Only a stream that has failed finishes its track early.
  return voice.track != VoiceState::no_track && tracks_.status_of(voice).is_finished();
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
    const std::uint64_t start = BusClock::whole(clock.time_at(voice.position_at));
    voice.volume = {0, voice.volume.to, start, start + time.frames(voice.fade_in)};
    voice.fade_in = 0;
  }
  if (!voice.begun() && voice.start_frame < time.next) voice.begun_in_update = update_;
  voice.step = voice.rate_ratio * pitch_of(voice);

  // Silent samples count as faint rather than as nothing, since a track must not be lost to a rest in the sound.
  const float gain =
      voice.own_gain * voice.volume.highest_from(BusClock::whole(clock.now())) * std::max(level_to_come(voice), 1e-9F);
  // Two updates ahead, so that one late update does not make a start late.
  const bool due = voice.start_frame < time.next + std::max(time.next - time.now, time.frames(0.03));
  if (ranker_.consider(voice, gain, categories_.influence(voice.bus).gain, due, listeners)) return;
  tracks_.close(voice);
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
  const bool had_track = voice.track != VoiceState::no_track;
  tracks_.close(voice);
  const bool crowded_out = heard.due && heard.is_audible();
  if (!crowded_out) return;
  if (!voice.judged)
    ++stats_.dropped;
  else if (had_track)
    ++stats_.stolen;
  if (!is_long(voice)) voices_.end(voice);
}

void VoiceManager::win(const Heard& heard, const UpdateTime& time, const Listeners& listeners,
                       const VoicePanner& panner, bool doppler) {
  VoiceState& voice = *heard.voice;
  Emitter& emitter = voice.emitter;
  if (voice.spatial && doppler) voice.step *= listeners.doppler(emitter);
  if (voice.track == VoiceState::no_track &&
      !tracks_.open(voice, time.seconds, voice.begun() && !has_just_begun(voice))) {
    voice.held = true;
    return;
  }
  stats_.mixed += voice.begun() ? 1 : 0;

  TrackPlan& plan = tracks_.plan_of(voice);
  plan.step = voice.step;
  const BusClock& clock = categories_.clock(voice.bus);
  plan.volume = clock.in_engine_frames(voice.volume);
  if (voice.spatial)
    panner.place_spatial(emitter, heard.arrival, listeners.bearing(emitter, heard.arrival), voice.own_gain,
                         plan.routing);
  else
    panner.place_flat(heard.arrival, voice.own_gain, voice.pan.at(clock.next()), plan.routing);
}

float VoiceManager::level_now(const VoiceState& voice) const {
  if (const LiveFeed* live = voice.content->live.get())
    return live->ring.written() > live->ring.reading_at() ? live->ring.level() : 0;
  if (voice.content->stream) return unknown_level;
  // A sound is announced by its loudest part, since its first moment may be quiet.
  return has_just_begun(voice) ? level_to_come(voice) : voice.content->clip.level_at(voice.frame_in_sound());
}

}  // namespace knell
