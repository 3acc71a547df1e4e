#include "voices/voice_curves.hpp"

#include <algorithm>
#include <cmath>

namespace knell {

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
  const auto at_next = [&](const Parameter& name) {
    return parameter(name, glides ? std::max(start, time.next) : start);
  };
  // The level aims two updates ahead, so that it does not stall if one is late. A change that has waited for a frame
  // before then starts there.
  Fade level{.start = time.now, .end = soon};
  const auto ahead = [&](const Parameter& name) {
    const ParameterTable::Entry* entry = find(name);
    if (!glides) return value(entry, name, start);
    if (entry != nullptr && entry->upcoming && entry->upcoming->start > time.now && entry->upcoming->start < soon) {
      level.start = entry->upcoming->start;
      level.end = std::max(std::min(entry->upcoming->end, soon), level.start + time.frames(exact_glide));
    }
    return value(entry, name, soon);
  };

  Tone tone = layer.shaping.tone;
  float decibels = 0, blend = 1;
  for (const SoundCurves* curves : layer.shaping.curves()) {
    decibels = evaluate(curves->volume_db, CurveKind::decibels, decibels, ahead);
    blend = evaluate(curves->blend, CurveKind::factor, blend, ahead);
    tone.pitch = std::min(evaluate(curves->pitch, CurveKind::factor, tone.pitch, at_next), highest_pitch_factor);
    tone.reverb_send = std::min(evaluate(curves->reverb_send, CurveKind::factor, tone.reverb_send, at_next), 100.0F);
    tone.low_pass = evaluate(curves->low_pass, CurveKind::low_pass, tone.low_pass, at_next);
    tone.high_pass = evaluate(curves->high_pass, CurveKind::high_pass, tone.high_pass, at_next);
  }
  layer.tone = tone;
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

double VoiceCurves::interval(const Trigger& trigger, std::uint64_t frame) const {
  if (trigger.interval) return std::lerp(trigger.interval->from, trigger.interval->to, double{trigger.draw});
  const float seconds = evaluate((*trigger.sound)->settings.curves.repeat, CurveKind::factor, 1,
                                 [&](const Parameter& name) { return parameter(name, frame); });
  return std::clamp(double{seconds}, shortest_repeat, 1e9);
}

}  // namespace knell
