#include <algorithm>
#include <cmath>
#include <utility>

#include "codec.hpp"
#include "knell/internal/text.hpp"

namespace knell {
namespace {

/// A count of frames, or a time: `83.5`, `1:23.5` or `0:01:23.500`.
std::optional<double> frames_in_tag(std::string_view text, int rate) {
  text = without_blanks(text);
  double minutes = 0, last = 0, place = 0;  // `place` is the worth of the next decimal.
  for (const char letter : text) {
    if (letter == ':' && place == 0) {
      minutes = minutes * 60 + std::exchange(last, 0);
    } else if (letter == '.' && place == 0) {
      place = 0.1;
    } else if (letter < '0' || letter > '9') {
      return {};
    } else {
      last = place == 0 ? last * 10 + (letter - '0') : last + std::exchange(place, place / 10) * (letter - '0');
    }
  }
  if (text.empty() || text.size() > 32) return {};
  return text.find_first_of(":.") == std::string_view::npos ? last : (minutes * 60 + last) * rate;
}

Result<std::optional<LoopRange>> loop_from_tags(const AudioSurvey& survey) {
  std::optional<std::int64_t> start, length, end;
  for (const std::string& tag : survey.tags) {
    const std::size_t equals = tag.find('=');
    std::string name = tag.substr(0, equals);
    // LOOP_START and "Loop Start" are in use too.
    std::erase_if(name, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
    const auto is = [&](std::string_view word) { return equal_ignoring_case(name, word); };
    auto* const point = is("LOOPSTART") || is("LOOPPOINT") ? &start
                        : is("LOOPLENGTH")                 ? &length
                        : is("LOOPEND")                    ? &end
                                                           : nullptr;
    if (point == nullptr || equals == std::string::npos) continue;
    const std::optional<double> frames = frames_in_tag(std::string_view{tag}.substr(equals + 1), survey.format.rate);
    if (!frames) return Error{"the " + name + " tag is neither a count of frames nor a time"};
    *point = std::llround(std::min(*frames, 0x1p53));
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
