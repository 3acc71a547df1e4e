#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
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

std::uint64_t wav_sample_bytes(const WavFormat& format) {
  constexpr std::array<std::uint8_t, 4> in_order_of_encodings{2, 4, 1, 3};
  return in_order_of_encodings[static_cast<std::size_t>(format.encoding)];
}
std::uint64_t wav_frame_bytes(const WavFormat& format) { return wav_sample_bytes(format) * format.channels; }

/// The simple form for mono and stereo, which every reader takes; WAVE_FORMAT_EXTENSIBLE names the speakers of more.
std::string wav_format_chunk(const WavFormat& format) {
  constexpr std::array<std::uint32_t, max_sound_channels> speaker_masks{0x4, 0x3, 0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F};
  const bool extensible = format.channels > 2;
  const std::uint64_t tag = format.encoding == WavEncoding::float32 ? 3 : 1;
  const std::uint64_t frame_bytes = wav_frame_bytes(format);
  const std::string bits = little_endian(8 * wav_sample_bytes(format), 2);
  std::string body = little_endian(extensible ? 0xFFFE : tag, 2) + little_endian(format.channels, 2) +
                     little_endian(format.rate, 4) + little_endian(format.rate * frame_bytes, 4) +
                     little_endian(frame_bytes, 2) + bits;
  if (extensible) {
    const bool is_amb = format.ambisonics == Ambisonics::fuma;
    const std::string guid = little_endian((is_amb ? 0x11D3'0721'0000'0000 : 0x0010'0000'0000'0000) | tag, 8) +
                             little_endian(is_amb ? 0x0000'00CA'C1C8'4486 : 0x719B'3800'AA00'0080, 8);
    const std::uint32_t mask = format.speakers != 0 ? format.speakers : speaker_masks[format.channels - 1];
    body += little_endian(22, 2) + bits + little_endian(format.ambisonics == Ambisonics::none ? mask : 0, 4) + guid;
  } else if (format.encoding == WavEncoding::float32) {
    body += little_endian(0, 2);
  }
  return riff_chunk("fmt ", body);
}

std::string wav_loop_chunk(const LoopRange& loop, int rate) {
  constexpr std::int64_t middle_c = 60;
  const std::int64_t frame_nanoseconds = 1'000'000'000 / rate, type = loop.ping_pong ? 1 : 0;
  std::string body;
  for (const std::int64_t field : std::initializer_list<std::int64_t>{0, 0, frame_nanoseconds, middle_c, 0, 0, 0, 1, 0,
                                                                      0, type, loop.start, loop.end - 1, 0, 0})
    body += little_endian(field, 4);
  return riff_chunk("smpl", body);
}

/// Rounded and saturated. Only 8-bit samples are unsigned.
template <int bytes>
void to_pcm(std::span<const float> samples, char* out) {
  constexpr float full = 1 << (8 * bytes - 1);
  for (const float sample : samples) {
    const long whole =
        (std::isnan(sample) ? 0 : std::lrint(std::clamp(sample * full, -full, full - 1))) + (bytes == 1 ? 128 : 0);
    std::memcpy(out, &whole, bytes);
    out += bytes;
  }
}

// An export's stamp fills its JUNK chunk: these words, then Fletcher's two sums over the samples and then the rest of
// the header. Editors often keep chunks that they do not know, so the words alone would prove nothing.
constexpr std::string_view export_words = "knell export";
constexpr std::size_t spare_bytes = 28, spare_to_samples = spare_bytes + 8;
using Checksum = std::array<std::uint64_t, 2>;

Checksum with_bytes(Checksum sums, std::string_view bytes) {
  for (const unsigned char byte : bytes) sums[1] += sums[0] += byte;
  return sums;
}

std::string stamped(std::string header, Checksum of_samples) {
  const std::size_t at = header.size() - spare_to_samples;
  const Checksum sums = with_bytes(of_samples, header.replace(at, spare_bytes, spare_bytes, '\0'));
  return header.replace(at, spare_bytes,
                        std::string{export_words} + little_endian(sums[0], 8) + little_endian(sums[1], 8));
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
  if (format.loop && format.loop->end <= std::int64_t{unknown}) chunks += wav_loop_chunk(*format.loop, format.rate);
  // Keeps the room that RF64's 64-bit sizes would need (EBU Tech 3306).
  const std::string spare = riff_chunk("JUNK", std::string(spare_bytes, '\0'));
  const std::uint64_t data_bytes = count * wav_frame_bytes(format);
  const std::uint64_t riff_bytes = 4 + chunks.size() + spare.size() + 8 + data_bytes + data_bytes % 2;
  if (riff_bytes < unknown)
    return "RIFF" + size_field(riff_bytes) + "WAVE" + chunks + spare + "data" + size_field(data_bytes);

  const std::string sizes =
      little_endian(riff_bytes, 8) + little_endian(data_bytes, 8) + little_endian(count, 8) + little_endian(0, 4);
  return "RF64" + size_field(unknown) + "WAVE" + riff_chunk("ds64", sizes) + chunks + "data" + size_field(unknown);
}

bool is_unchanged_export(const std::filesystem::path& file) {
  if (file_info(file).value_or(FileInfo{}).size == 0) return false;  // Opening a pipe would wait.
  std::ifstream stream{file, std::ios::binary};
  std::string block(1 << 16, '\0');
  const auto next = [&] {
    return std::string_view{block.data(),
                            static_cast<std::size_t>(stream.read(block.data(), std::ssize(block)).gcount())};
  };
  std::string_view bytes = next();
  const std::size_t at = bytes.find(export_words);
  if (at == std::string_view::npos || at + spare_to_samples > bytes.size()) return false;
  const std::string header{bytes.substr(0, at + spare_to_samples)};
  Checksum sums{};
  for (bytes.remove_prefix(header.size()); !bytes.empty(); bytes = next()) sums = with_bytes(sums, bytes);
  return header == stamped(header, sums);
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

Status WavWriter::write_samples(std::string_view bytes) {
  if (format_.is_export) checksum_ = with_bytes(checksum_, bytes);
  return salvage_after(file_.write(bytes));
}

Status WavWriter::write(std::span<const float> interleaved) {
  interleaved = interleaved.first(interleaved.size() - interleaved.size() % format_.channels);
  samples_ += interleaved.size();
  if (format_.encoding == WavEncoding::float32)
    return write_samples({reinterpret_cast<const char*>(interleaved.data()), interleaved.size_bytes()});

  const auto size = static_cast<std::size_t>(wav_sample_bytes(format_));
  for (std::array<char, 1 << 14> block; !interleaved.empty();) {
    const std::size_t count = std::min(block.size() / size, interleaved.size());
    std::array{to_pcm<1>, to_pcm<2>, to_pcm<3>}[size - 1](interleaved.first(count), block.data());
    if (Status written = write_samples({block.data(), count * size}); !written) return written;
    interleaved = interleaved.subspan(count);
  }
  return {};
}

Status WavWriter::flush() {
  const std::string header = wav_header(format_, frames());
  const bool has_stamp = format_.is_export && header.starts_with("RIFF");
  return salvage_after(file_.rewrite_start(has_stamp ? stamped(header, checksum_) : header));
}

Status WavWriter::finish() {
  const std::string padding(samples_ * wav_sample_bytes(format_) % 2, '\0');  // A chunk ends on an even byte.
  if (Status padded = write_samples(padding); !padded) return padded;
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
