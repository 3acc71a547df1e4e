#include "sound/audition.hpp"

#include <algorithm>

namespace knell::studio {
namespace {

constexpr float silent_layer_db = -200;

/// Decibels on top of a layer's own level.
Parameter layer_fader(std::size_t index) { return Parameter{"Studio's layer " + std::to_string(index)}; }

Sound with_layer_faders(const Sound& sound) {
  std::vector<Sound> layers = sound.parts();
  for (std::size_t index = 0; index < layers.size(); ++index) {
    SoundSettings settings = layers[index].settings();
    settings.curves.volume_db.push_back({layer_fader(index), {{silent_layer_db, silent_layer_db}, {120, 120}}});
    layers[index] = layers[index].with(std::move(settings));
  }
  return layers.empty() || !sound.preload() ? sound : Sound::layers(std::move(layers), sound.settings());
}

std::span<SoundDesc> layers_in(SoundDesc& desc) {
  auto* layered = std::get_if<LayersSource>(&desc.source);
  return layered ? layered->layers : std::span<SoundDesc>{};
}

/// Without all that `follow_levels()` takes care of. A level on a sound file stays: it replaces that file's own.
std::string but_for_levels(SoundDesc desc) {
  const auto is_own = [](const SoundDesc& each) {
    const auto* file = std::get_if<FileSource>(&each.source);
    return !file || is_audio_file_name(file->path);
  };
  desc.settings.name.clear();
  if (is_own(desc)) desc.settings.volume_db = desc.settings.pitch = 1;
  for (SoundDesc& layer : layers_in(desc)) {
    if (is_own(layer)) layer.settings.volume_db = 1;
  }
  return write_json(sound_json(desc));
}

}  // namespace

double Audition::origin() const {
  const SoundSettings& settings = made_.settings();
  return (settings.trim ? settings.trim->from : 0) - settings.delay;
}

void Audition::start(double from, PlayOptions options, bool held) {
  const SoundRecipe recipe = sound_.recipe();
  made_ = recipe.make({}, &audio_);
  audio_.forget_unused();
  played_ = recipe.desc ? std::optional{*recipe.desc} : std::nullopt;
  std::vector<ParameterValue> faders(played_ ? layers_in(*played_).size() : 0);
  for (std::size_t index = 0; index < faders.size(); ++index)
    faders[index] = {layer_fader(index), is_heard_(index) ? 0 : silent_layer_db};
  options.parameters = faders;
  if (from > 0) options.offset = std::max(from - origin(), 0.0);
  if (held) options.repeat = repeat_for(made_, 0, 1);
  voice_ = preview_.play(sound_.id(), faders.empty() ? made_ : with_layer_faders(made_), options);
  is_brief_ = false;
  began_ = seconds_now() - options.offset;
  if (!held && !sustains(made_)) release();  // Or its release layers would wait for ever.
}

double Audition::seconds_now() const {
  return static_cast<double>(preview_.engine().clock()) / preview_.engine().rate();
}

When Audition::after(double seconds) {
  is_brief_ = true;
  return {.frame = static_cast<std::uint64_t>((seconds_now() + seconds) * preview_.engine().rate())};
}

void Audition::play_briefly() {
  start(0);
  if (sustains(made_, false)) preview_.engine().release(voice_, after(1));
}

void Audition::play_seam(Interval loop) {
  const double lead = std::min(1.5, (loop.to - loop.from) / 2) + sound_.setting("loop_crossfade").number();
  start(std::max(loop.to - lead, loop.from), {.loop = true});
  preview_.engine().stop(voice_, 0.1F, after((lead + 1.5) / made_.settings().pitch));
}

void Audition::follow_levels() {
  if (!is_playing()) return;
  Result<SoundDesc> now = sound_.read();
  if (!now) return;
  Engine& engine = preview_.engine();
  preview_.set_gain(gain_from_db(now->settings.volume_db - played_->settings.volume_db));
  engine.set_pitch(voice_, now->settings.pitch / played_->settings.pitch);
  const std::span<SoundDesc> before = layers_in(*played_), after = layers_in(*now);
  for (std::size_t index = 0; index < before.size() && before.size() == after.size(); ++index) {
    const float change = after[index].settings.volume_db - before[index].settings.volume_db;
    engine.set_parameter(voice_, layer_fader(index), is_heard_(index) ? change : silent_layer_db);
  }
}

bool Audition::carry_on() {
  constexpr double long_seconds = 3;
  if (!is_playing() || is_brief_ || !(sustains(made_) || playhead() > long_seconds)) return false;
  const Result<SoundDesc> now = sound_.read();
  if (now && but_for_levels(*now) == but_for_levels(*played_)) return true;
  start(sustains(made_, false) ? 0 : playhead().value_or(0));
  return true;
}

std::optional<double> Audition::playhead() const {
  const std::optional<double> position = preview_.position(sound_.id());
  if (!position || !is_playing()) return position;
  // The engine's position is its first layer's, which passes at that layer's pitch.
  const bool by_clock = std::holds_alternative<LayersSource>(played_->source) && !sustains(made_);
  return (by_clock ? seconds_now() - began_ : *position) + origin();
}

}  // namespace knell::studio
