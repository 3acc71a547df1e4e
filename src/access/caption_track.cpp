#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "knell/captions.hpp"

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
  for (const char letter : line) {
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
        escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return line.empty() ? escaped : escaped + "\n";
}

}  // namespace

void CaptionTrack::record(double seconds, std::span<const std::string> lines) {
  if (changes_.empty() ? lines.empty() : std::ranges::equal(changes_.back().lines, lines)) return;
  changes_.push_back({std::llround(seconds * 1000), {lines.begin(), lines.end()}});
}

std::string CaptionTrack::webvtt(double seconds) const {
  const long long length = std::llround(seconds * 1000);
  std::string file = "WEBVTT\n";
  for (std::size_t i = 0; i < changes_.size(); ++i) {
    const Change& change = changes_[i];
    const long long end = i + 1 < changes_.size() ? std::min(changes_[i + 1].millisecond, length) : length;
    if (change.lines.empty() || end <= change.millisecond) continue;
    file += "\n" + webvtt_time(change.millisecond) + " --> " + webvtt_time(end) + "\n";
    for (const std::string& line : change.lines) file += webvtt_line(line);
  }
  return file;
}

}  // namespace knell
