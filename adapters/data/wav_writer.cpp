#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <fstream>
#include <utility>

#include "knell/data.hpp"
#include "wav_header.hpp"

namespace knell {
namespace {

static_assert(std::endian::native == std::endian::little, "samples are written as they lie in memory");

std::string little_endian(std::uint64_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}

std::string riff_chunk(const char* id, const std::string& body) { return id + little_endian(body.size(), 4) + body; }

std::uint64_t wav_sample_bytes(const WavFormat& format) { return format.encoding == WavEncoding::pcm16 ? 2 : 4; }
std::uint64_t wav_frame_bytes(const WavFormat& format) { return wav_sample_bytes(format) * format.channels; }

/// The simple form for mono and stereo, which every reader takes; WAVE_FORMAT_EXTENSIBLE names the speakers of more.
std::string wav_format_chunk(const WavFormat& format) {
  constexpr std::array<std::uint32_t, max_sound_channels> speaker_masks{0x4, 0x3, 0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F};
  const bool extensible = format.channels > 2;
  const std::uint64_t tag = format.encoding == WavEncoding::pcm16 ? 1 : 3;
  const std::uint64_t frame_bytes = wav_frame_bytes(format);
  const std::string bits = little_endian(8 * wav_sample_bytes(format), 2);
  std::string body = little_endian(extensible ? 0xFFFE : tag, 2) + little_endian(format.channels, 2) +
                     little_endian(format.rate, 4) + little_endian(format.rate * frame_bytes, 4) +
                     little_endian(frame_bytes, 2) + bits;
  if (extensible) {
    const std::string guid = little_endian(0x0010'0000'0000'0000 | tag, 8) + little_endian(0x719B'3800'AA00'0080, 8);
    body += little_endian(22, 2) + bits + little_endian(speaker_masks[format.channels - 1], 4) + guid;
  } else if (format.encoding == WavEncoding::float32) {
    body += little_endian(0, 2);
  }
  return riff_chunk("fmt ", body);
}

template <class Sample>
std::string_view bytes_of_samples(std::span<const Sample> samples) {
  return {reinterpret_cast<const char*>(samples.data()), samples.size_bytes()};
}

std::int16_t to_pcm16(float sample) {
  return static_cast<std::int16_t>(std::isnan(sample) ? 0
                                                      : std::lrint(std::clamp(sample * 32768, -32768.0F, 32767.0F)));
}

/// Cuts a closed file to whole frames, and makes its header agree. Neither takes more room on the disk.
void keep_whole_frames(const std::filesystem::path& path, const WavFormat& format) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error), header = wav_header(format, 0).size();
  if (error) return;  // A pipe or a device.
  if (size < header) {
    if (!std::filesystem::is_symlink(path, error)) std::filesystem::remove(path, error);
    return;
  }
  const std::uint64_t frames = (size - header) / wav_frame_bytes(format);
  std::filesystem::resize_file(path, header + frames * wav_frame_bytes(format), error);
  std::fstream{path, std::ios::in | std::ios::out | std::ios::binary} << wav_header(format, frames);
}

}  // namespace

std::string wav_header(const WavFormat& format, std::optional<std::uint64_t> frames) {
  constexpr std::uint64_t unknown = 0xFFFF'FFFF;
  const auto size_field = [&](std::uint64_t size) {
    return little_endian(frames ? std::min(size, unknown) : unknown, 4);
  };
  const std::uint64_t count = frames.value_or(0);

  std::string chunks = wav_format_chunk(format);
  if (format.encoding == WavEncoding::float32) chunks += riff_chunk("fact", size_field(count));
  // Keeps the room that RF64's 64-bit sizes would need (EBU Tech 3306).
  const std::string spare = riff_chunk("JUNK", std::string(28, '\0'));
  const std::uint64_t data_bytes = count * wav_frame_bytes(format);
  const std::uint64_t riff_bytes = 4 + chunks.size() + spare.size() + 8 + data_bytes;
  if (riff_bytes < unknown)
    return "RIFF" + size_field(riff_bytes) + "WAVE" + chunks + spare + "data" + size_field(data_bytes);

  const std::string sizes =
      little_endian(riff_bytes, 8) + little_endian(data_bytes, 8) + little_endian(count, 8) + little_endian(0, 4);
  return "RF64" + size_field(unknown) + "WAVE" + riff_chunk("ds64", sizes) + chunks + "data" + size_field(unknown);
}

Result<WavWriter> WavWriter::create(const std::filesystem::path& path, WavFormat format, Replace replace) {
  if (format.channels < 1 || format.channels > max_sound_channels || format.rate < 1 || format.rate > max_sound_rate) {
    return Error{to_utf8(path) + ": cannot write " + std::to_string(format.channels) + " channels at " +
                 std::to_string(format.rate) + " Hz"};
  }
  auto file = OutputFile::create(path, replace);
  if (!file) return file.error();
  if (const Status written = file->write(wav_header(format, std::nullopt)); !written) return written.error();
  std::error_code ignored;
  return WavWriter{std::move(*file), format, replace == Replace::at_once ? absolute(path, ignored) : ""};
}

WavWriter::WavWriter(OutputFile file, WavFormat format, std::filesystem::path in_place)
    : file_(std::move(file)), in_place_(std::move(in_place)), format_(format) {}

Status WavWriter::salvage_after(Status outcome) {
  if (outcome || in_place_.empty()) return outcome;
  static_cast<void>(file_.finish());
  keep_whole_frames(std::exchange(in_place_, {}), format_);
  return outcome;
}

Status WavWriter::write(std::span<const float> interleaved) {
  interleaved = interleaved.first(interleaved.size() - interleaved.size() % format_.channels);
  samples_ += interleaved.size();
  if (format_.encoding == WavEncoding::float32) return salvage_after(file_.write(bytes_of_samples(interleaved)));

  std::array<std::int16_t, 1 << 13> block;
  while (!interleaved.empty()) {
    const std::size_t count = std::min(block.size(), interleaved.size());
    std::ranges::transform(interleaved.first(count), block.begin(), to_pcm16);
    if (Status written = file_.write(bytes_of_samples<std::int16_t>({block.data(), count})); !written)
      return salvage_after(written);
    interleaved = interleaved.subspan(count);
  }
  return {};
}

Status WavWriter::flush() { return salvage_after(file_.rewrite_start(wav_header(format_, frames()))); }

Status WavWriter::finish() {
  if (Status flushed = flush(); !flushed) return flushed;
  return file_.finish();
}

Status write_wav(const std::filesystem::path& path, const Samples& samples, WavEncoding encoding) {
  auto writer = WavWriter::create(path, {.channels = samples.channels, .rate = samples.rate, .encoding = encoding});
  if (!writer) return writer.error();
  if (Status written = writer->write(samples.interleaved); !written) return written;
  return writer->finish();
}

}  // namespace knell
