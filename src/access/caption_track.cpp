#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <utility>

#include "knell/captions.hpp"
#include "knell/internal/text.hpp"

namespace knell {
namespace {

std::string webvtt_time(long long millisecond) {
  std::array<char, 48> text{};
  std::snprintf(text.data(), text.size(), "%02lld:%02lld:%02lld.%03lld", millisecond / 3600000,
                millisecond / 60000 % 60, millisecond / 1000 % 60, millisecond % 1000);
  return text.data();
}

// No tag, entity, "-->" or blank line can come out of it.
std::string webvtt_line(std::string_view line) {
  std::string escaped;
  for (const char letter : one_line(line)) {
    switch (letter) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      default:
        escaped += letter;
    }
  }
  return line.empty() ? escaped : escaped + "\n";
}

}  // namespace

void CaptionTrack::record(double seconds, std::span<const std::string> lines) {
  if (changes_.empty() ? lines.empty() : std::ranges::equal(changes_.back().lines, lines)) return;
  changes_.push_back({std::llround(seconds * 1000), {lines.begin(), lines.end()}});
}

// A line keeps its cue while others come and go beside it, so cues overlap and none is too short to read.
std::string CaptionTrack::webvtt(double seconds) const {
  const long long length = std::llround(seconds * 1000);
  std::string file = "WEBVTT\n";
  for (auto change = changes_.begin(); change != changes_.end(); ++change) {
    long long cue_end = -1;
    for (const std::string& line : change->lines) {
      const auto shows_it = [&](const Change& other) { return std::ranges::count(other.lines, line) > 0; };
      if (change != changes_.begin() && shows_it(change[-1])) continue;
      const auto gone = std::find_if_not(change, changes_.end(), shows_it);
      const long long end = gone == changes_.end() ? length : std::min(gone->millisecond, length);
      if (end <= change->millisecond) continue;
      if (std::exchange(cue_end, end) != end) {
        file += "\n" + webvtt_time(change->millisecond) + " --> " + webvtt_time(end) + "\n";
      }
      file += webvtt_line(line);
    }
  }
  return file;
}

}  // namespace knell
