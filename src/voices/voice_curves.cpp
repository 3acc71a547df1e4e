#include "voices/voice_curves.hpp"

#include <algorithm>
#include <cmath>

namespace knell {
namespace {

template <class ValueOf>
Tone tone_of(const Shaping& shaping, const ValueOf& value_of) {
  Tone tone = shaping.tone;
  for (const SoundCurves* curves : shaping.curves()) {
    tone.pitch = std::min(evaluate(curves->pitch, CurveKind::factor, tone.pitch, value_of), highest_pitch_factor);
    tone.reverb_send = std::min(evaluate(curves->reverb_send, CurveKind::factor, tone.reverb_send, value_of), 100.0F);
    tone.low_pass = evaluate(curves->low_pass, CurveKind::low_pass, tone.low_pass, value_of);
    tone.high_pass = evaluate(curves->high_pass, CurveKind::high_pass, tone.high_pass, value_of);
  }
  return tone;
}

}  // namespace

const ParameterTable::Entry* VoiceCurves::find(const Parameter& parameter) const {
  const ParameterTable::Entry* own = voice_.played().parameters.find(parameter);
  return own != nullptr ? own : engine_.find(parameter);
}

float VoiceCurves::value(const ParameterTable::Entry* entry, const Parameter& parameter, std::uint64_t frame) const {
  if (entry != nullptr) return entry->at(frame);
  if (parameter == Parameter::distance) return voice_.distance;
  if (parameter == Parameter::speed) return voice_.speed;
  return parameter == Parameter::indoors ? voice_.indoors.value_or(0) : 0;
}

void VoiceCurves::shape(Layer& layer, const UpdateTime& time, bool glides) const {
  constexpr float silent_db = -100;
  const std::uint64_t start = layer.playhead.position_at;
  const std::uint64_t soon = std::max(start, time.soon);
  // A change that starts on the way is left to `timed_tone()`.
  layer.tone = tone_of(layer.shaping, [&](const Parameter& name) {
    const ParameterTable::Entry* entry = find(name);
    return entry != nullptr && glides ? entry->fade_at(start).at(std::max(start, time.next))
                                      : value(entry, name, start);
  });

  // The level aims two updates ahead, so that it does not stall if one is late. A change that has waited for a frame
  // before then starts there.
  Fade level{.start = time.now, .end = soon};
  const auto ahead = [&](const Parameter& name) {
    const ParameterTable::Entry* entry = find(name);
    if (!glides) return value(entry, name, start);
    if (const TimedGlide timed = entry != nullptr ? entry->glide(time.now, time) : TimedGlide{})
      level = {.start = timed.start, .end = timed.end};
    return value(entry, name, soon);
  };

  float decibels = 0, blend = 1;
  for (const SoundCurves* curves : layer.shaping.curves()) {
    decibels = evaluate(curves->volume_db, CurveKind::decibels, decibels, ahead);
    blend = evaluate(curves->blend, CurveKind::factor, blend, ahead);
  }
  level.to =
      decibels <= silent_db ? 0 : std::sqrt(blend) * (decibels == 0 ? 1 : gain_from_db(std::min(decibels, 80.0F)));
  if (!glides) {
    layer.level = Fade::steady(level.to);
  } else if (level.to != layer.level.to) {
    level.from = layer.level.at(level.start);
    // A jump is a crossfade with another layer. Small steps are straight, so that they join with no ripple.
    level.equal_power = std::abs(level.to - level.from) > 0.5F * std::max(level.to, level.from);
    layer.level = level;
  }
}

std::pair<Tone, TimedGlide> VoiceCurves::timed_tone(const Layer& layer, const UpdateTime& time) const {
  const std::uint64_t start = layer.playhead.position_at;
  TimedGlide glide;
  const Tone tone = tone_of(layer.shaping, [&](const Parameter& name) {
    const ParameterTable::Entry* entry = find(name);
    const TimedGlide own = entry != nullptr ? entry->glide(start, time) : TimedGlide{};
    if (own) glide = own;
    return value(entry, name, own ? own.end : std::max(start, time.next));
  });
  return {tone, glide};
}

double VoiceCurves::interval(const Trigger& trigger, std::uint64_t frame) const {
  if (trigger.interval) return std::lerp(trigger.interval->from, trigger.interval->to, double{trigger.draw});
  const float seconds = evaluate((*trigger.sound)->settings.curves.repeat, CurveKind::factor, 1,
                                 [&](const Parameter& name) { return parameter(name, frame); });
  return std::clamp(double{seconds}, shortest_repeat, 1e9);
}

}  // namespace knell
