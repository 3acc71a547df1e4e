#include "files/bounce.hpp"

#include <algorithm>
#include <cmath>

#include "knell/engine.hpp"

namespace knell::studio {

std::vector<Sound> takes_of(const Sound& sound, const SoundDesc& desc) {
  const std::vector<Sound> parts = sound.parts();
  if (const auto* file = std::get_if<FileSource>(&desc.source); file && !parts.empty()) {
    const Result<SoundDesc> named = load_sound_desc(to_utf8(file->path), file->folder);
    return named ? takes_of(sound, *named) : std::vector{sound};
  }
  const auto* variations = std::get_if<VariationsSource>(&desc.source);
  const auto* layers = std::get_if<LayersSource>(&desc.source);
  const std::vector<SoundDesc>* descs = variations ? &variations->choices : layers ? &layers->layers : nullptr;
  if (!descs || descs->size() != parts.size() || parts.empty()) return {sound};
  std::vector<std::vector<Sound>> of_parts(parts.size());
  std::ranges::transform(parts, *descs, of_parts.begin(), takes_of);
  std::vector<Sound> takes;
  if (variations) {
    for (const std::vector<Sound>& own : of_parts) {
      for (const Sound& take : own) takes.push_back(Sound::variations({take}, sound.settings()));
    }
    return takes;
  }
  takes.resize(std::ranges::max(of_parts, {}, std::ranges::size).size());
  for (std::size_t index = 0; index < takes.size(); ++index) {
    std::vector<Sound> chosen(parts.size());
    std::ranges::transform(of_parts, chosen.begin(), [index](const auto& own) { return own[index % own.size()]; });
    takes[index] = Sound::layers(std::move(chosen), sound.settings());
  }
  return takes;
}

Status bounce_wav(const Sound& sound, const Mix& mix, std::span<const ParameterValue> parameters,
                  const std::filesystem::path& file, const ExportProgress& progress, int bits) {
  const Result<AudioFormat> format = sound.format();
  if (!format) return format.error();
  const int channels = std::min(format->channels, 2);
  Engine engine{{.rate = format->rate,
                 .mode = channels == 1 ? OutputMode::mono : OutputMode::stereo,
                 .voices = 2 * max_sound_layers,
                 .emitters = 4 * max_sound_layers,
                 .log = [](LogLevel, std::string_view) {}}};
  if (Status set = engine.set_mix(mix); !set) return set;
  for (const auto& [parameter, value] : parameters) engine.set_parameter(parameter, value);
  const std::size_t block = std::size_t{2048} * channels;
  std::vector<float> held(mix.categories.empty() ? 0 : 16 * block);
  if (!held.empty()) engine.render_offline(held, channels);  // The buses glide to their settings.
  held.clear();

  Result<WavWriter> wav = WavWriter::create(file, {.channels = channels,
                                                   .rate = engine.rate(),
                                                   .encoding = wav_encoding_for(bits > 0 ? bits : format->bits),
                                                   .is_export = true});
  if (!wav) return wav.error();
  SoundSettings steady = sound.settings();
  steady.pitch_randomness = steady.volume_randomness = 0;
  const Voice voice = engine.play(sound.with(steady));
  engine.release(voice);
  // Silence is held back, and written only if sound follows it or it is the sound's own. The engine notices the end up
  // to two blocks late, and a delay is silent between its echoes.
  const bool echoes =
      std::ranges::any_of(mix.categories, [](const auto& bus) { return bus.settings.delay.has_value(); });
  const std::size_t quiet =
      block + (echoes ? static_cast<std::size_t>(longest_bus_delay * static_cast<float>(engine.rate() * channels)) : 0);
  for (bool plays = true; plays || held.size() < quiet;) {
    held.resize(held.size() + block);
    engine.render_offline(std::span{held}.last(block), channels);
    plays = engine.is_playing(voice);
    const auto last = std::find_if(held.rbegin(), held.rend(), [](float sample) { return std::abs(sample) > 1e-6F; });
    const std::ptrdiff_t own = plays ? std::ssize(held) - 2 * static_cast<std::ptrdiff_t>(block) : 0;
    const std::ptrdiff_t ready = std::max((held.rend() - last + channels - 1) / channels * channels, own);
    if (Status written = wav->write(std::span{held}.first(static_cast<std::size_t>(ready))); !written) return written;
    held.erase(held.begin(), held.begin() + ready);
    const double share = static_cast<double>(wav->frames()) / static_cast<double>(format->frames + 1);
    if (Status going = progress(std::min(share, 1.0)); !going) return going;
  }
  return wav->finish();
}

}  // namespace knell::studio
