#include "audio/export.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "document/paths.hpp"
#include "knell/engine.hpp"
#include "knell/files.hpp"

namespace knell::studio {
namespace {

constexpr WavFormat export_format{.channels = 1, .rate = 44100, .encoding = WavEncoding::pcm16};

/// Another rate or more channels, through the mixer.
class MixedDown {
 public:
  explicit MixedDown(const Sound& sound)
      : engine_({.rate = export_format.rate,
                 .mode = OutputMode::mono,
                 .voices = 1,
                 .emitters = 1,
                 .log = [this](LogLevel level, std::string_view message) {
                   if (level == LogLevel::error) status_ = Error{std::string{message}};
                 }}) {
    engine_.play(
        Sound::from_decoder([sound] { return sound.open(); }, Storage::stream, {.name = sound.settings().name}));
  }

  Status read(std::span<float> samples) {
    engine_.render_offline(samples);
    return status_;
  }

 private:
  Status status_;
  Engine engine_;
};

Status read_exactly(Decoder& decoder, std::span<float> samples) {
  const Result<std::size_t> frames = decoder.read(samples);
  return frames ? Status{} : frames.error();
}

}  // namespace

Status export_wav(const Sound& sound, const QString& path, const ExportProgress& progress) {
  const Result<std::unique_ptr<Decoder>> decoder = sound.open();
  if (!decoder) return decoder.error();
  Result<WavWriter> writer = WavWriter::create(to_path(path), export_format);
  if (!writer) return writer.error();

  const AudioFormat format = (*decoder)->format();
  std::optional<MixedDown> mixed;
  if (format.rate != export_format.rate || format.channels != export_format.channels) mixed.emplace(sound);
  const std::int64_t total = (format.frames * export_format.rate + format.rate - 1) / format.rate;
  std::vector<float> block;
  while (writer->frames() < total) {
    if (!progress(static_cast<double>(writer->frames()) / static_cast<double>(total))) return Error{"Export cancelled"};
    block.resize(static_cast<std::size_t>(std::min<std::int64_t>(total - writer->frames(), export_format.rate)));
    if (Status read = mixed ? mixed->read(block) : read_exactly(**decoder, block); !read) return read;
    if (Status written = writer->write(block); !written) return written;
  }
  return writer->finish();
}

}  // namespace knell::studio
