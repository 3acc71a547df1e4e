#include <algorithm>
#include <charconv>

#include "codec.hpp"
#include "knell/text.hpp"

namespace knell {
namespace {

Result<std::optional<LoopRange>> loop_from_tags(const AudioSurvey& survey) {
  std::optional<std::int64_t> start, length, end;
  for (const std::string& tag : survey.tags) {
    const std::size_t equals = tag.find('=');
    std::string name = tag.substr(0, equals);
    // LOOP_START and "Loop Start" are in use too.
    std::erase_if(name, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
    auto* const point = equal_ignoring_case(name, "LOOPSTART")    ? &start
                        : equal_ignoring_case(name, "LOOPLENGTH") ? &length
                        : equal_ignoring_case(name, "LOOPEND")    ? &end
                                                                  : nullptr;
    if (point == nullptr || equals == std::string::npos) continue;

    constexpr std::string_view blanks = " \t\r\n";
    const char* const digits = tag.data() + std::min(tag.find_first_not_of(blanks, equals + 1), tag.size());
    std::uint32_t frames = 0;
    const auto [rest, error] = std::from_chars(digits, tag.data() + tag.size(), frames);
    if (error != std::errc{} || std::string_view{rest}.find_first_not_of(blanks) != std::string_view::npos) {
      return Error{"the " + name + " tag is not a count of frames"};
    }
    *point = frames;
  }
  if (!start && !length && !end) return std::optional<LoopRange>{};

  if (length > 0) end = start.value_or(0) + *length;
  return std::optional{LoopRange{start.value_or(0), end > 0 ? *end : survey.format.frames}};
}

}  // namespace

std::optional<LoopRange> loop_from_smpl(std::string_view chunk, ByteOrder order) {
  const auto field = [&](std::size_t at) { return static_cast<std::int64_t>(number_from(chunk.substr(at, 4), order)); };
  if (chunk.size() < 52 || field(28) == 0) return {};
  return LoopRange{.start = field(44), .end = field(48) + 1, .ping_pong = field(40) == 1};
}

Status settle_loop(AudioSurvey& survey) {
  auto loop = survey.format.loop ? Result{survey.format.loop} : loop_from_tags(survey);
  survey.format.loop.reset();
  survey.tags = {};
  if (!loop) return loop.error();
  if (!*loop) return {};
  (*loop)->end = std::min((*loop)->end, survey.format.frames);
  if ((*loop)->start >= (*loop)->end) return Error{"the loop points hold none of the sound"};
  survey.format.loop = *loop;
  return {};
}

}  // namespace knell
