#include "voices/arranger.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace knell {
namespace {

/// Goes from a sound into a part of it, with the part's own settings.
Shaping entered(Shaping shaping, const SoundDefinition& part, bool is_layer) {
  const SoundSettings& own = part.settings;
  if (own.volume_db != 0 || own.blend != 1) shaping.gain *= gain_from_db(own.volume_db) * std::sqrt(own.blend);
  Tone& tone = shaping.tone;
  tone.pitch *= own.pitch;
  if (is_layer) tone.reverb_send *= own.reverb_send;
  tone.low_pass = std::min(tone.low_pass, own.low_pass.value_or(no_low_pass));
  tone.high_pass = std::max(tone.high_pass, own.high_pass.value_or(0));

  // The outer trim counts from the outer sound's start, and the part's own from the part's.
  const Interval outer = shaping.trim, trim = own.trim.value_or(Shaping{}.trim);
  const double later = std::max(0.0, own.delay - outer.from);
  shaping.delay += later;
  shaping.trim = {trim.from + std::max(0.0, outer.from - own.delay),
                  std::min(trim.to, trim.from + outer.to - own.delay)};
  shaping.fade_in = std::max(own.fade_in, shaping.fade_in - later);
  shaping.fade_out = std::max(shaping.fade_out, own.fade_out);
  if (part.layered) shaping.whole_fade_out = std::max(shaping.whole_fade_out, std::exchange(shaping.fade_out, 0.0));

  shaping.loop = shaping.loop || own.loop;
  shaping.crossfade = std::max(shaping.crossfade, own.loop_crossfade);
  if (shaping.loop_points == nullptr && (own.loop_start || own.loop_end)) shaping.loop_points = &part;
  shaping.scatter = std::max(shaping.scatter, own.scatter);
  if (shaping.caption.empty()) shaping.caption = own.caption;
  if (part.has_curves) shaping.curve_sets[shaping.curve_count++] = &own.curves;
  return shaping;
}

}  // namespace

void Arranger::arrange() {
  const Trigger* trigger = voice_.owner != nullptr ? &voice_.owner->triggers[voice_.trigger] : nullptr;
  // Its owner's sound may change with an edit, so it goes by its own copy.
  const Part& part = trigger != nullptr && trigger->sound != &voice_.owner->sound ? *trigger->sound : voice_.sound;
  if (part->layers > 1) voice_.several.reserve(part->layers);
  if (trigger != nullptr) {
    voice_.counts_as = &part;
    for (const SoundCurves* curves : trigger->shaping.curves()) note_curves(*curves);
    play(part, trigger->shaping);
  } else {
    add(part, {.loop = voice_.loop.value_or(false)}, false);
  }
  voice_.plain = trigger == nullptr && voice_.triggers.empty() && voice_.scores.empty() && !voice_.has_curves;
}

void Arranger::add(const Part& part, const Shaping& outer, bool is_layer) {
  const SoundSettings& own = part->settings;
  Shaping shaping = entered(outer, *part, is_layer);
  if (part->has_curves) note_curves(own.curves);
  const bool is_whole = &part == &voice_.sound;
  if (voice_.owner != nullptr) {
    // Repeats do not nest, and release layers are for its owner to start.
    if (!own.on_release || voice_.owner->triggers[voice_.trigger].kind == Trigger::Kind::release) play(part, shaping);
    return;
  }
  const bool repeats = own.repeats() || (is_whole && voice_.repeat);
  if (!own.on_release && !repeats && (shaping.scatter == 0 || part->has_repeat)) return play(part, shaping);

  if (!is_whole) shaping.loop = own.loop;
  if (own.on_release) return add_trigger(Trigger::Kind::release, part, shaping);
  add_score(own, shaping, own.bpm.has_value(), false);
  add_trigger(repeats ? Trigger::Kind::repeat : Trigger::Kind::once, part, shaping);
  add_release_layers(*part, shaping);
}

void Arranger::play(const Part& part, Shaping shaping) {
  const SoundSettings& own = part->settings;
  shaping.tone.pitch = std::clamp(shaping.tone.pitch * draw(own.pitch_randomness), 0.0F, highest_pitch_factor);
  shaping.gain = std::clamp(shaping.gain * draw(own.volume_randomness), 0.0F, highest_gain);
  if (!voice_.material) voice_.material = own.material;
  const std::size_t score = voice_.scores.size();
  const bool has_score = add_score(own, shaping, own.bpm && voice_.owner == nullptr, !own.markers.empty());

  if (part->layered) {
    for (const Part& layer : part->parts) add(layer, shaping, true);
  } else if (!part->content) {
    add(pick(part), shaping, false);
  } else {
    const bool has_room_for_several = voice_.several.capacity() > 0;
    Layer& layer = has_room_for_several ? voice_.several.emplace_back() : voice_.only;
    voice_.layers = has_room_for_several ? std::span<Layer>{voice_.several} : std::span{&voice_.only, 1};
    if (voice_.played().loop == false) shaping.loop = false;
    if (voice_.caption.empty()) voice_.caption = shaping.caption;
    layer.gain = shaping.gain;
    layer.tone = shaping.tone;
    layer.wait = shaping.delay * rate_;
    layer.sound = &part;
    layer.shaping = shaping;
  }
  if (!has_score) return;
  voice_.scores[score].end_layer = voice_.layers.size();
  voice_.scores[score].has_repeats = part->has_repeat && voice_.owner == nullptr;
}

void Arranger::add_trigger(Trigger::Kind kind, const Part& part, Shaping shaping) {
  const double first = std::exchange(shaping.delay, 0.0) * rate_;
  const bool is_overridden = &part == &voice_.sound && voice_.repeat;
  voice_.triggers.push_back({.kind = kind,
                             .sound = &part,
                             .shaping = shaping,
                             .interval = is_overridden ? voice_.repeat : part->settings.repeat,
                             .first = first});
}

void Arranger::add_release_layers(const SoundDefinition& part, const Shaping& shaping) {
  if (!part.has_release || part.parts.empty()) return;
  const auto look_in = [&](const Part& inner) {
    Shaping own = entered(shaping, *inner, part.layered);
    if (!inner->settings.on_release) return add_release_layers(*inner, own);
    own.loop = inner->settings.loop;
    add_trigger(Trigger::Kind::release, inner, own);
  };
  if (part.layered) {
    std::ranges::for_each(part.parts, look_in);
  } else {
    const auto count = static_cast<float>(part.parts.size());
    look_in(part.parts[std::min(static_cast<std::size_t>(draw(1) / 2 * count), part.parts.size() - 1)]);
  }
}

bool Arranger::add_score(const SoundSettings& settings, const Shaping& shaping, bool grid, bool markers) {
  if (!grid && !markers) return false;
  // A voice has one grid: the first.
  grid = grid && std::ranges::none_of(voice_.scores, &Score::has_grid);
  const std::size_t layer = voice_.layers.size();
  voice_.scores.push_back(
      {&settings, grid, markers, shaping.trim.from, shaping.delay, shaping.tone.pitch, layer, layer});
  return true;
}

void Arranger::note_curves(const SoundCurves& curves) {
  voice_.has_curves = true;
  for_each_curve(curves, [&](const Curve& curve) {
    voice_.follows_speed = voice_.follows_speed || curve.parameter == Parameter::speed;
    voice_.follows_indoors = voice_.follows_indoors || curve.parameter == Parameter::indoors;
  });
}

const Arranger::Part& Arranger::pick(const Part& part) {
  const std::size_t choice =
      replayed_ != nullptr ? static_cast<std::size_t>(replay()) % part->parts.size() : history_.pick(part, random_);
  voice_.draws.push_back(static_cast<float>(choice));
  return part->parts[choice];
}

float Arranger::draw(float amount) {
  if (amount == 0) return 1;
  return 1 + amount * (2 * voice_.draws.emplace_back(replayed_ != nullptr ? replay() : random_.uniform()) - 1);
}

float Arranger::replay() { return voice_.draws.size() < replayed_->size() ? (*replayed_)[voice_.draws.size()] : 0; }

void follow_edit(VoiceState& voice, SoundHistory& history, Random& random, const UpdateTime& time) {
  if (!voice.played_as || !voice.loaded || SoundAccess::definition(voice.played_as) == voice.sound) return;
  VoiceState edited{voice.handle, std::pmr::get_default_resource()};
  edited.sound = SoundAccess::definition(voice.played_as);
  edited.loop = voice.loop;
  edited.repeat = voice.repeat;
  const std::span<const float> draws{voice.draws};
  Arranger{edited, history, random, time.rate, &draws}.arrange();
  const auto is_adaptive = [](const VoiceState& state) { return state.has_curves || !state.triggers.empty(); };
  if (!(is_adaptive(voice) || is_adaptive(edited)) || edited.layers.size() != voice.layers.size() ||
      edited.draws.size() != draws.size() ||
      !std::ranges::equal(edited.triggers, voice.triggers, {}, &Trigger::kind, &Trigger::kind)) {
    voice.played_as = {};
    return;
  }

  if (!voice.unedited) voice.unedited = voice.sound;
  voice.sound = edited.sound;
  voice.plain = false;
  voice.has_curves = voice.has_curves || edited.has_curves;
  voice.follows_speed = voice.follows_speed || edited.follows_speed;
  voice.follows_indoors = voice.follows_indoors || edited.follows_indoors;
  for (std::size_t i = 0; i < voice.layers.size(); ++i) {
    Layer& layer = voice.layers[i];
    const Shaping& shaping = edited.layers[i].shaping;
    layer.gain = shaping.gain;
    layer.tone = layer.shaping.tone = shaping.tone;
    layer.shaping.curve_sets = shaping.curve_sets;
    layer.shaping.curve_count = shaping.curve_count;
    if (shaping.curve_count == 0) layer.level.go_to(1, time.now, time.soon - time.now);
  }
  for (std::size_t i = 0; i < voice.triggers.size(); ++i) {
    const Trigger& trigger = edited.triggers[i];
    voice.triggers[i].sound = trigger.sound == &edited.sound ? &voice.sound : trigger.sound;
    voice.triggers[i].shaping = trigger.shaping;
    voice.triggers[i].interval = trigger.interval;
  }
}

}  // namespace knell
