#include "loop_tags.hpp"

#include <charconv>

#include "knell/text.hpp"

namespace knell {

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

  const auto to_frames = [&](std::int64_t count) {
    return survey.tag_rate > 0 ? count * survey.format.rate / survey.tag_rate : count;
  };
  if (length > 0) end = start.value_or(0) + *length;
  return std::optional{LoopRange{to_frames(start.value_or(0)), end > 0 ? to_frames(*end) : survey.format.frames}};
}

}  // namespace knell
