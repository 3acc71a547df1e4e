#include "wav_header.hpp"

#include <algorithm>
#include <array>

namespace knell {
namespace {

std::string little_endian(std::uint64_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}

std::string riff_chunk(const char* id, const std::string& body) { return id + little_endian(body.size(), 4) + body; }

std::uint64_t wav_sample_bytes(const WavFormat& format) { return format.encoding == WavEncoding::pcm16 ? 2 : 4; }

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

}  // namespace

std::uint64_t wav_frame_bytes(const WavFormat& format) { return wav_sample_bytes(format) * format.channels; }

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

}  // namespace knell
