// A sound's own samples. Those of layers are mixed by an engine, which is why this is not beside the rest of `Sound`.

#include <algorithm>

#include "knell/engine.hpp"
#include "sound/sound_data.hpp"

namespace knell {
namespace {

/// The definition that has the samples or the layers: for variations, their first choice.
std::shared_ptr<const SoundDefinition> first_choice(const Sound& sound) {
  std::shared_ptr<const SoundDefinition> chosen = SoundAccess::definition(sound);
  while (!chosen->content && !chosen->layered) chosen = chosen->parts.front();
  return chosen;
}

/// The highest rate and the most channels, up to two, that any part has.
void widen(const SoundDefinition& sound, Samples& mix) {
  for (const auto& part : sound.parts) widen(*part, mix);
  if (!sound.content) return;
  const AudioFormat& format = sound.content->peek()->format();
  mix.rate = std::min(std::max(mix.rate, format.rate), max_output_rate);
  mix.channels = std::min(std::max(mix.channels, format.channels), 2);
}

MadeSource mix_layers(const std::shared_ptr<const SoundDefinition>& definition) {
  constexpr float headroom = 64;  // Keeps the limiter out of it.
  constexpr std::size_t block = 4096;
  Samples mix{1, min_output_rate, {}};
  widen(*definition, mix);
  SoundSettings own = definition->settings;
  own.volume_db = own.pitch_randomness = own.volume_randomness = 0;
  own.pitch = 1;
  Engine engine{{.rate = mix.rate,
                 .voices = 2 * max_sound_layers,
                 .emitters = 4 * max_sound_layers,
                 .log = [](LogLevel, std::string_view) {}}};
  const Voice voice =
      engine.play(SoundAccess::share(definition).with(std::move(own)), {.volume = 1 / headroom, .loop = false});
  engine.release(voice);
  std::vector<float> stereo(2 * block);
  while (engine.is_playing(voice)) {
    if (std::ssize(mix.interleaved) > max_samples_in_memory) return Error{"its layers are too long to mix in memory"};
    engine.render_offline(stereo);
    for (std::size_t i = 0; i < stereo.size(); i += 3 - mix.channels) mix.interleaved.push_back(stereo[i] * headroom);
  }
  while (!mix.interleaved.empty() && mix.interleaved.back() == 0) mix.interleaved.pop_back();
  mix.interleaved.resize(mix.interleaved.size() + mix.interleaved.size() % mix.channels);
  return source_from_samples(std::move(mix));
}

MadeSource source_of(const Sound& sound) {
  if (const Status loaded = sound.preload(); !loaded) return loaded.error();
  const auto chosen = first_choice(sound);
  if (!chosen->layered) return chosen->content->get();
  auto& [making, source] = *chosen->mixdown;
  const std::scoped_lock lock{making};
  if (!source) source = mix_layers(chosen);
  return *source;
}

}  // namespace

Result<AudioFormat> Sound::format() const {
  const MadeSource source = source_of(*this);
  if (!source) return source.error();
  const auto chosen = first_choice(*this);
  AudioFormat format = (*source)->format();
  if (format.loop || chosen->settings.loop_start || chosen->settings.loop_end) format.loop = chosen->loop_in(format);
  return format;
}

Result<std::unique_ptr<Decoder>> Sound::open() const {
  const MadeSource source = source_of(*this);
  if (!source) return source.error();
  return (*source)->open();
}

}  // namespace knell
