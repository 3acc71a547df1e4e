// "Why can't I hear it?": the gain of every stage on a voice's way to the output, and the one that takes most.

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <string>
#include <tuple>

#include "engine/engine_parts.hpp"
#include "engine/figure.hpp"
#include "voices/voice_curves.hpp"

namespace knell {
namespace {

constexpr float silence_db = -200;
constexpr float typical_hz = 1000;  // Where a filter's loss is read.

std::string why_ended(Ending ending) {
  switch (ending) {
    case Ending::finished:
      return "finished: it has played to its end";
    case Ending::stopped:
      return "stopped";
    case Ending::failed:
      return "its sound failed to load; the log says why";
    case Ending::too_soon:
      return "ignored: it came within its sound's min_gap of the last play";
    case Ending::too_many:
      return "stopped by a newer play, to keep within its sound's max_copies";
    case Ending::crowded_out:
      return "dropped: the voice budget went to louder sounds or higher priorities";
    case Ending::no_sound:
      return "never played: there is no sound";
    case Ending::no_place:
      return "never played: its position is not finite";
    case Ending::no_emitter:
      return "never played: every emitter is taken";
    case Ending::unknown:
      break;
  }
  return "not playing: it has ended, or was never played";
}

/// Of two-pole Butterworth filters.
float filter_gain(float low_pass_hz, float high_pass_hz) {
  const auto gain = [](float ratio) { return 1 / std::sqrt(1 + ratio * ratio * ratio * ratio); };
  return gain(typical_hz / low_pass_hz) * gain(high_pass_hz / typical_hz);
}

float band_gain(const dsp::TwoPoleShape& band, int rate) {
  const std::complex<float> s{
      0, std::tan(std::numbers::pi_v<float> * typical_hz / static_cast<float>(rate)) / band.warped};
  return std::abs(band.input + (band.band * s + band.low) / (s * s + band.damping * s + 1.0F));
}

/// For a steady sound at this level that has the bus to itself.
float compressor_gain(const dsp::Compressor::Settings& compressor, float level_db) {
  return gain_from_db(compressor.makeup_db -
                      std::max(0.0F, level_db - compressor.threshold_db) * (1 - 1 / compressor.ratio));
}

/// Lists the stages, and keeps the sentence of the one that takes most.
class Stages {
 public:
  explicit Stages(VoiceInfo& info) : info_(info) {}

  /// `silenced` is said if nothing passes; otherwise "down so much by `cause`". Stages of one name add up.
  void add(std::string_view name, float gain, const std::string& cause, const std::string& silenced = {}) {
    const float db = gain > 0 ? std::max(db_from_gain(gain), silence_db) : silence_db;
    auto stage = std::ranges::find(info_.stages, name, &VoiceInfo::Stage::name);
    if (stage == info_.stages.end()) stage = info_.stages.insert(stage, {name});
    stage->gain_db = std::max(stage->gain_db + db, silence_db);
    is_silent_ = is_silent_ || db == silence_db;
    info_.gain_db = is_silent_ ? silence_db : std::max(info_.gain_db + db, silence_db);
    if (db >= worst_db_) return;
    worst_db_ = db;
    worst_ = db > silence_db ? "down " + figure(-db) + " dB by " + cause
                             : (silenced.empty() ? "silenced by " + cause : silenced);
  }
  bool is_silent() const { return is_silent_; }
  float gain_db() const { return info_.gain_db; }
  const std::string& worst() const { return worst_; }

 private:
  VoiceInfo& info_;
  bool is_silent_ = false;
  float worst_db_ = -0.5F;
  std::string worst_ = "heard in full: nothing takes from it";
};

/// Names the parameter whose curve takes most from a layer.
std::string worst_curve(const Layer& layer, const VoiceCurves& curves, std::uint64_t now) {
  std::string cause = "its curves";
  float least = 1;
  for (const SoundCurves* set : layer.shaping.curves()) {
    for (const bool is_blend : {false, true}) {
      for (const Curve& curve : is_blend ? set->blend : set->volume_db) {
        const float at = curves.parameter(curve.parameter, now);
        const float gain = is_blend ? std::sqrt(curve.at(at)) : gain_from_db(curve.at(at));
        if (gain >= least) continue;
        least = gain;
        cause = std::string{is_blend ? "its blend" : "its volume_db"} + " curve, with the parameter " +
                std::string{curve.parameter.name()} + " at " + figure(at);
      }
    }
  }
  return cause;
}

void add_layer_stages(const Layer& layer, const VoiceCurves& curves, std::uint64_t now, Stages& stages) {
  // Any recording is some way below full scale, so only one that is far below counts as a loss.
  const float samples = layer.playhead.source ? layer.playhead.level_to_come() : 1;
  stages.add("samples", samples < 1e-3F ? samples : 1, "its own samples, which are that faint",
             "its samples are silent");
  stages.add("sound", layer.gain, "its sound's own volume_db and blend");
  stages.add("curves", layer.level.to, worst_curve(layer, curves, now));
  const Tone& tone = layer.tone;
  const bool is_dull = typical_hz / tone.low_pass > tone.high_pass / typical_hz;
  stages.add("filters", filter_gain(tone.low_pass, tone.high_pass),
             (is_dull ? "its low-pass filter at " + figure(tone.low_pass)
                      : "its high-pass filter at " + figure(tone.high_pass)) +
                 " Hz");
}

void add_place_stages(const VoiceState& voice, const Listeners& listeners, Stages& stages) {
  const Emitter& emitter = voice.emitter;
  if (voice.spatial) {
    Arrival arrival = listeners.of(emitter).direct(emitter);
    const float straight = arrival.distance;
    if (voice.in_earshot || voice.layers.empty()) arrival.distance = std::max(straight, voice.heard_distance);
    const Bearing bearing = listeners.bearing(emitter, arrival);
    const std::string away = figure(arrival.distance) + (arrival.distance > straight * 1.05F ? " m round walls" : " m");
    stages.add("distance", bearing.distance_gain, "its distance, " + away,
               bearing.screen_side ? "out of range: too far off the screen"
                                   : "out of range: its distance is " + away + ", beyond its max_distance of " +
                                         figure(emitter.curve.max_distance) + " m");
    stages.add("cone", bearing.cone_gain, "its cone, which points away from the listener");
  }
  stages.add("occlusion", voice.heard_gain,
             emitter.transmission ? "the muffling that the game set" : "occlusion: a wall is in the way");
}

/// `samples_db` is the level of the voice's own samples.
void add_bus_stages(const VoiceState& voice, float samples_db, const CategoryTable& categories, const Ducker& ducker,
                    const UpdateTime& time, Stages& stages) {
  const std::uint64_t now = time.now;
  for (std::size_t bus = voice.bus;; bus = categories[bus].parent) {
    const CategoryState& category = categories[bus];
    const std::string name{category.name.name()};
    stages.add("category filters", filter_gain(categories.low_pass_hz(bus, now).value_or(no_low_pass), 0),
               "the low-pass filter of its category, " + name);
    stages.add("category filters", filter_gain(no_low_pass, categories.high_pass_hz(bus).value_or(0)),
               "the high-pass filter of its category, " + name);
    float eq = 1;
    for (const dsp::TwoPoleShape& band : category.chain.eq) eq *= band_gain(band, time.rate);
    stages.add("category filters", eq, "the EQ of its category, " + name);
    if (const auto& compressor = category.chain.compressor)
      stages.add("compressor", compressor_gain(*compressor, samples_db + stages.gain_db()),
                 "the compressor of its category, " + name);
    stages.add("mute", category.muted ? 0 : 1, {}, "muted by its category, " + name);
    stages.add("category volume", category.volume.at(now) * category.mix_gain, "the volume of its category, " + name);
    stages.add("player volume", category.player_volume, "the player's volume for its category, " + name);
    const auto duckings = categories.duckings();
    for (std::size_t i = 0; i < duckings.size(); ++i) {
      if (duckings[i].bus != bus) continue;
      stages.add(
          "ducking", gain_from_db(-std::abs(ducker.depth_db(i))),
          "ducking: its category, " + name + ", is ducked by " + std::string{categories[duckings[i].by].name.name()});
    }
    if (bus == 0) return;
  }
}

bool has_nothing_to_play(const SoundDefinition& sound) {
  if (sound.content) return sound.content->has_reported_failure();
  return std::ranges::all_of(sound.parts, [](const auto& part) { return has_nothing_to_play(*part); });
}

/// Empty if its time is running and it has something to play.
std::string why_idle(const VoiceState& voice, const CategoryTable& categories, const UpdateTime& time) {
  // One that repeats goes on, in case its file is mended.
  if (has_nothing_to_play(*voice.sound)) return why_ended(Ending::failed);
  if (voice.paused) return "paused";
  for (std::size_t bus = voice.bus; categories.influence(voice.bus).paused; bus = categories[bus].parent)
    if (categories[bus].paused || bus == 0)
      return "paused with its category, " + std::string{categories[bus].name.name()};
  if (!voice.loaded)
    return voice.advanced_in_update == 0 ? "waiting for the next update()" : "waiting for its sound to be made";
  if (voice.awaiting) return "waiting for another voice's beat, bar or end";
  std::uint64_t start = voice.layers.empty() ? voice.start_frame : BusClock::never;
  for (const Layer& layer : voice.layers)
    if (!layer.over) start = std::min(start, layer.playhead.position_at);
  if (start >= time.soon && start < BusClock::never)
    return (voice.travel > 0 ? "on its way: it arrives in " : "waiting to start, in ") +
           figure(static_cast<double>(start - time.now) / time.rate) + " s";
  const bool only_waits = voice.owned == 0 && std::ranges::all_of(voice.layers, &Layer::over) &&
                          std::ranges::none_of(voice.triggers, &Trigger::is_to_come);
  return only_waits ? "waiting to be released" : "";
}

}  // namespace

std::vector<Voice> Engine::voices() const {
  std::vector<Voice> playing;
  for (const VoiceState* voice : parts_->voices.all())
    if (voice->owner == nullptr && is_playing(voice->handle)) playing.push_back(voice->handle);
  return playing;
}

VoiceInfo Engine::inspect(Voice voice) const {
  Parts& parts = *parts_;
  const VoiceState* state = parts.voices.find(voice);
  if (!voice) return {.why = why_ended(parts.last_refusal)};
  if (state == nullptr || state->is_cut())
    return {.why = why_ended(state != nullptr ? state->stopped_by : parts.voices.ending_of(voice))};
  const UpdateTime& time = parts.last_update;
  VoiceInfo info{.playing = true,
                 .name = state->sound->settings.name,
                 .category = parts.categories[state->bus].name,
                 .time = playback_position(voice)};
  if (state->spatial)
    info.position = space().to_game(parts.listeners.of(state->emitter).world_position(state->emitter));

  // The stages are those of its loudest layer, which may be in one of its repeats.
  const VoiceState* subject = state;
  const Layer* loudest = nullptr;
  const auto rank = [](const Layer& layer) {
    return layer.gain * layer.level.to * (layer.playhead.source ? layer.playhead.level_to_come() : 1);
  };
  const auto note = [&](const Parameter& parameter) {
    if (std::ranges::find(info.parameters, parameter, &ParameterValue::parameter) == info.parameters.end())
      info.parameters.push_back({parameter, this->parameter(subject->handle, parameter)});
  };
  parts.voices.for_each_owned(*state, [&](const VoiceState& each) {
    if (!each.begun()) return;
    info.mixed = info.mixed || each.mixed;
    for (const Layer& layer : each.layers)
      if (!layer.over && (loudest == nullptr || rank(layer) >= rank(*loudest)))
        std::tie(subject, loudest) = std::pair{&each, &layer};
  });
  for (const Layer& layer : state->layers)
    if (!layer.over && (loudest == nullptr || rank(layer) > rank(*loudest)))
      std::tie(subject, loudest) = std::pair{state, &layer};
  info.mixed = info.mixed || state->mixed;
  for (const ParameterTable::Entry& entry : state->parameters.all()) note(entry.parameter);
  for (const Layer& layer : subject->layers)
    for (const SoundCurves* curves : layer.shaping.curves())
      for_each_curve(*curves, [&](const Curve& curve) { note(curve.parameter); });

  Stages stages{info};
  if (loudest != nullptr) add_layer_stages(*loudest, {*subject, parts.parameters}, time.now, stages);
  const BusClock& clock = parts.categories.clock(state->bus);
  const bool is_fading = clock.now() - state->lag < static_cast<double>(state->volume.end);
  stages.add("volume", state->volume.at(state->heard_time(static_cast<double>(clock.next()))),
             state->stop_time != VoiceState::never ? "the fade of its stop"
                                                   : (is_fading ? "a fade of its own volume" : "its own volume"));
  add_place_stages(*subject, parts.listeners, stages);
  const float samples = loudest != nullptr && loudest->playhead.source ? loudest->playhead.level_now() : 0;
  add_bus_stages(*state, db_from_gain(samples), parts.categories, parts.mixer.ducker(), time, stages);

  info.why = why_idle(*state, parts.categories, time);
  if (info.why.empty() && !stages.is_silent() && subject->in_earshot && !subject->mixed)
    info.why = "a virtual voice: the voice budget went to louder sounds or higher priorities";
  if (info.why.empty()) info.why = stages.worst();
  return info;
}

}  // namespace knell
