#include "files/bounce.hpp"

#include <algorithm>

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

Status bounce_wav(const Sound& sound, const std::filesystem::path& file, const ExportProgress& progress, int bits) {
  const Result<AudioFormat> format = sound.format();
  if (!format) return format.error();
  const int channels = std::min(format->channels, 2);
  Engine engine{{.rate = format->rate,
                 .mode = channels == 1 ? OutputMode::mono : OutputMode::stereo,
                 .voices = 2 * max_sound_layers,
                 .emitters = 4 * max_sound_layers,
                 .log = [](LogLevel, std::string_view) {}}};
  Result<WavWriter> wav = WavWriter::create(file, {.channels = channels,
                                                   .rate = engine.rate(),
                                                   .encoding = wav_encoding_for(bits > 0 ? bits : format->bits),
                                                   .is_export = true});
  if (!wav) return wav.error();
  SoundSettings steady = sound.settings();
  steady.pitch_randomness = steady.volume_randomness = 0;
  const Voice voice = engine.play(sound.with(steady), {.category = Category::master});
  engine.release(voice);
  // The latest two blocks are held back, since the engine notices the end late and has added silence by then.
  const std::size_t block = std::size_t{2048} * channels;
  std::vector<float> held;
  do {
    if (held.size() == 2 * block) {
      if (Status written = wav->write(std::span{held}.first(block)); !written) return written;
      held.erase(held.begin(), held.begin() + static_cast<std::ptrdiff_t>(block));
    }
    held.resize(held.size() + block);
    engine.render_offline(std::span{held}.last(block), channels);
    const double share = static_cast<double>(wav->frames()) / static_cast<double>(format->frames + 1);
    if (Status going = progress(std::min(share, 1.0)); !going) return going;
  } while (engine.is_playing(voice));
  const auto last = std::find_if(held.rbegin(), held.rend(), [](float sample) { return sample != 0; });
  held.resize(static_cast<std::size_t>((held.rend() - last + channels - 1) / channels * channels));
  const Status written = wav->write(held);
  return written ? wav->finish() : written;
}

}  // namespace knell::studio
