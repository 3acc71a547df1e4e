#include "sndfile_codec.hpp"

namespace knell {
namespace {

/// What libsndfile knows about a WAV's chunks and does not tell.
struct WavChunks {
  bool holds_mp3 = false;
  bool cut_short = false;
  std::int64_t data_start = 0;
  std::uint32_t speakers = 0;
  SndfileQuirks quirks{};
};

WavChunks walk_wav_chunks(ByteReader& bytes) {
  constexpr std::uint64_t mp3_tag = 0x55, extensible_tag = 0xFFFE;
  // What programs that write to a pipe put for a length that they cannot know.
  constexpr std::uint64_t least_placeholder = 0x7FFF'0000;
  const ByteOrder order = bytes.peek(0, 4) == "RIFX" ? ByteOrder::big : ByteOrder::little;
  const auto number = [&](std::int64_t at, std::size_t size) { return number_from(bytes.peek(at, size), order); };

  WavChunks chunks;
  std::optional<std::uint64_t> rf64_data_size;
  for (std::int64_t body = 20; body <= bytes.size();) {
    const std::string id = bytes.peek(body - 8, 4);
    const std::uint64_t size = number(body - 4, 4);
    if (id.empty() || id[0] == '\0') break;
    const std::uint64_t tag = id == "fmt " ? number(body, 2) : 0;
    if (tag == mp3_tag) chunks.holds_mp3 = true;
    if (tag == extensible_tag) chunks.speakers = static_cast<std::uint32_t>(number(body + 20, 4));
    if (id == "ds64") rf64_data_size = number(body + 8, 8);
    if (id == "data") {
      const auto held = static_cast<std::uint64_t>(bytes.size() - body);
      chunks.data_start = body;
      chunks.cut_short = rf64_data_size ? *rf64_data_size > held : size > held && size < least_placeholder;
      // A recorder that crashed leaves the header of an empty file.
      if (size == 0 && held > 0 && number(4, 4) <= static_cast<std::uint64_t>(body)) {
        chunks.quirks.blank_length_at = body - 4;
        chunks.cut_short = true;
      }
      break;
    }
    body += static_cast<std::int64_t>(size + size % 2) + 8;
  }
  return chunks;
}

}  // namespace

Result<AudioSurvey> survey_wav(ByteReader& bytes) {
  const WavChunks chunks = walk_wav_chunks(bytes);
  if (chunks.holds_mp3) return survey_mp3(bytes, chunks.data_start);
  auto survey = SndfileCodec{bytes, chunks.quirks}.survey("WAV");
  if (!survey) return survey;
  survey->format.speakers = chunks.speakers;
  if (chunks.cut_short) survey->fault = cut_short_fault;
  return survey;
}

}  // namespace knell
