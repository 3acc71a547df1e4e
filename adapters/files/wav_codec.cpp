// WAV's chunks, and its plain integer and float samples. Other encodings go to a library.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstring>

#include "codec.hpp"

namespace knell {
namespace {

/// Samples that are narrower than their bytes lie at the top of them. Only single bytes are unsigned.
template <std::size_t size>
void integers_to_floats(const char* bytes, std::span<float> samples) {
  for (std::size_t i = 0; i < samples.size(); ++i) {
    std::conditional_t<size == 2, std::uint16_t, std::uint32_t> bits = 0;
    std::memcpy(&bits, bytes + i * size, size == 3 ? 4 : size);  // Four bytes load sooner than three.
    const std::uint32_t top = std::uint32_t{bits} << (32 - 8 * size) ^ (size == 1 ? 0x8000'0000U : 0);
    samples[i] = static_cast<float>(static_cast<std::int32_t>(top)) * 0x1p-31F;
  }
}

template <class Float>
void copy_floats(const char* bytes, std::span<float> samples) {
  for (std::size_t i = 0; i < samples.size(); ++i) {
    Float sample = 0;
    std::memcpy(&sample, bytes + i * sizeof sample, sizeof sample);
    samples[i] = static_cast<float>(sample);
  }
}

struct PcmLayout {
  std::int64_t start = 0;
  std::size_t channels = 0, sample_bytes = 0;
  ByteOrder order = ByteOrder::little;
  void (*convert)(const char*, std::span<float>) = nullptr;
};

class PcmCodec final : public Codec {
 public:
  PcmCodec(ByteReader& bytes, const PcmLayout& layout) : bytes_(bytes), layout_(layout) {
    bytes.seek(layout.start, SEEK_SET);
  }

  std::size_t read(std::span<float> interleaved) override {
    const std::size_t size = layout_.sample_bytes, frame_bytes = size * layout_.channels;
    std::array<char, 1 << 14> block;
    const std::size_t wanted = std::min(interleaved.size() / layout_.channels, (block.size() - 1) / frame_bytes);
    const std::size_t frames = bytes_.read(block.data(), wanted * frame_bytes) / frame_bytes;
    block[frames * frame_bytes] = 0;
    for (std::size_t at = 0; layout_.order == ByteOrder::big && at < frames * frame_bytes; at += size)
      std::reverse(&block[at], &block[at + size]);
    layout_.convert(block.data(), interleaved.first(frames * layout_.channels));
    return frames;
  }

  bool seek(std::int64_t frame) override {
    const auto frame_bytes = static_cast<std::int64_t>(layout_.sample_bytes * layout_.channels);
    return bytes_.seek(layout_.start + frame * frame_bytes, SEEK_SET) >= 0;
  }

 private:
  ByteReader& bytes_;
  PcmLayout layout_;
};

struct WavChunks {
  std::string format;
  std::optional<LoopRange> loop;
  std::int64_t data_start = 0;
  std::uint64_t data_bytes = 0;
  bool cut_short = false;
};

WavChunks walk_wav_chunks(ByteReader& bytes, ByteOrder order) {
  // What programs that write to a pipe put for a length that they cannot know.
  constexpr std::uint64_t least_placeholder = 0x7FFF'0000;
  const auto number = [&](std::int64_t at, std::size_t size) { return number_from(bytes.peek(at, size), order); };
  WavChunks chunks;
  std::optional<std::uint64_t> rf64_data_size;
  for (std::int64_t body = 20; body <= bytes.size();) {
    const std::string id = bytes.peek(body - 8, 4);
    const auto held = static_cast<std::uint64_t>(bytes.size() - body);
    std::uint64_t size = number(body - 4, 4);
    if (id.empty() || id[0] == '\0') break;
    const auto head = static_cast<std::size_t>(std::min<std::uint64_t>(size, 60));
    if (id == "fmt " && chunks.format.empty()) chunks.format = bytes.peek(body, head);
    if (id == "smpl") chunks.loop = loop_from_smpl(bytes.peek(body, head), order);
    if (id == "ds64") rf64_data_size = number(body + 8, 8);
    if (id == "data" && chunks.data_start == 0) {
      // A recorder that crashed leaves the header of an empty file.
      const bool crashed = rf64_data_size.value_or(size) == 0 && number(4, 4) <= static_cast<std::uint64_t>(body);
      if (rf64_data_size > 0) size = *rf64_data_size;
      chunks.cut_short = crashed || (size > held && (rf64_data_size > 0 || size < least_placeholder));
      chunks.data_start = body;
      chunks.data_bytes = size = crashed ? held : std::min(size, held);
    }
    body += static_cast<std::int64_t>(size) + 8;
    // Some programs leave out the zero that pads a chunk to an even length.
    if (size % 2 != 0 && number(body - 8, 1) < ' ') ++body;
  }
  return chunks;
}

}  // namespace

Result<AudioSurvey> survey_wav(ByteReader& bytes) {
  constexpr std::uint64_t integer_tag = 1, float_tag = 3, mp3_tag = 0x55, extensible_tag = 0xFFFE;
  const ByteOrder order = bytes.peek(0, 4) == "RIFX" ? ByteOrder::big : ByteOrder::little;
  WavChunks chunks = walk_wav_chunks(bytes, order);
  chunks.format.resize(40);
  const auto field = [&](std::size_t at, std::size_t size) {
    return static_cast<std::uint32_t>(number_from(chunks.format.substr(at, size), order));
  };
  const bool is_extensible = field(0, 2) == extensible_tag;
  const std::uint32_t tag = is_extensible ? field(24, 4) : field(0, 2), channels = field(2, 2), bits = field(14, 2);
  if (tag == mp3_tag) return survey_mp3(bytes, chunks.data_start);

  PcmLayout layout{chunks.data_start, channels, (bits + 7) / 8, order};
  if (bits == 24 && field(12, 2) == channels * 4) layout.sample_bytes = 4;
  if (tag == integer_tag && layout.sample_bytes - 1 < 4) {
    layout.convert = std::array{integers_to_floats<1>, integers_to_floats<2>, integers_to_floats<3>,
                                integers_to_floats<4>}[layout.sample_bytes - 1];
  }
  if (tag == float_tag && (bits == 32 || bits == 64))
    layout.convert = bits == 32 ? copy_floats<float> : copy_floats<double>;

  Result<AudioSurvey> survey = AudioSurvey{};
  if (layout.convert != nullptr && channels > 0 && chunks.data_start > 0) {
    survey->format = {.channels = static_cast<int>(channels),
                      .rate = static_cast<int>(std::min<std::uint32_t>(field(4, 4), INT32_MAX)),
                      .frames = static_cast<std::int64_t>(chunks.data_bytes / (channels * layout.sample_bytes)),
                      .bits = static_cast<int>(bits)};
    survey->open = [layout](ByteReader& reader) { return std::make_unique<PcmCodec>(reader, layout); };
  } else if (survey = survey_with_sndfile(bytes, "WAV"); !survey) {
    return survey;
  }
  survey->format.loop = chunks.loop;
  if (is_extensible) survey->format.speakers = field(20, 4);
  constexpr std::uint64_t b_format_guid = 0x0721;
  if (is_extensible && field(28, 2) == b_format_guid && channels >= 3) survey->format.ambisonics = Ambisonics::fuma;
  if (chunks.cut_short) survey->fault = cut_short_fault;
  return survey;
}

}  // namespace knell
