#include <algorithm>

#include "ogg_pages.hpp"
#include "sndfile_codec.hpp"

namespace knell {
namespace {

/// RFC 7845, section 5.2.
std::vector<std::string> opus_tags(std::string_view packet) {
  const auto take = [&](std::uint64_t count) {
    const std::string_view taken = packet.substr(0, count);
    packet.remove_prefix(taken.size());
    return taken;
  };
  const auto take_text = [&] { return take(number_from(take(4))); };
  take(std::string_view{"OpusTags"}.size());
  take_text();  // The encoder's name.
  constexpr std::uint64_t most_tags = 1 << 12;
  std::vector<std::string> tags(std::min(number_from(take(4)), most_tags));
  for (std::string& tag : tags) tag = take_text();
  return tags;
}

}  // namespace

Result<AudioSurvey> survey_opus(ByteReader& bytes) {
  std::vector<std::string> tags = opus_tags(ogg_tag_packet(bytes));
  const OggEnding ending = ogg_ending(bytes);
  // RFC 7845 asks for 80 ms, which sounds right but is not yet the same samples. This is a second at the full
  // rate, and longer at the rates for speech, whose coder forgets more slowly.
  SndfileCodec codec{bytes, {.run_up = 48000}};
  auto survey = codec.survey("Opus");
  if (!survey) return survey;
  if (ending.cut_short) survey->fault = cut_short_fault;
  // libsndfile stops at the end of the first.
  if (ending.later_stream) survey->fault = "a second stream begins part-way";
  if (survey->format.frames == SF_COUNT_MAX) survey->format.frames = skip_frames(codec, survey->format.channels);
  // Section 5.1.1: of the channel mapping families, only 1 names speakers.
  constexpr int family_at = 28 + 18;
  survey->vorbis_channel_order = number_from(bytes.peek(family_at, 1)) == 1;
  survey->tags = std::move(tags);
  survey->tag_rate = 48000;
  return survey;
}

}  // namespace knell
