#include "voices/parameter_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace knell {

bool ParameterTable::set(const Parameter& parameter, float value, std::uint64_t now, std::uint64_t start,
                         std::uint64_t frames, float before) {
  auto entry = std::ranges::find(entries_, parameter, &Entry::parameter);
  if (entry == entries_.end()) {
    if (entries_.size() == max_parameters) return false;
    entry = entries_.insert(entry, {parameter, Fade::steady(before)});
  }
  if (entry->upcoming && entry->upcoming->start <= now) entry->fade = *std::exchange(entry->upcoming, std::nullopt);
  const Fade fade{entry->fade.at(start), value, start, start + frames};
  entry->is_exempt = true;
  if (start > now) {
    entry->upcoming = fade;
  } else {
    entry->fade = fade;
    if (entry->upcoming) entry->upcoming->from = fade.at(entry->upcoming->start);
  }
  return true;
}

bool ParameterTable::has_upcoming(const Parameter& parameter, std::uint64_t now, std::uint64_t start) const {
  const Entry* entry = find(parameter);
  return entry != nullptr && entry->upcoming && entry->upcoming->start > now && entry->upcoming->start != start;
}

void ParameterTable::withdraw(const Parameter& parameter) {
  const auto entry = std::ranges::find(entries_, parameter, &Entry::parameter);
  if (entry != entries_.end()) entry->upcoming.reset();
}

bool ParameterTable::fall_behind(double frames, std::uint64_t then, std::uint64_t now) {
  bool moves = false;
  for (Entry& entry : entries_) {
    if (entry.upcoming && entry.upcoming->start <= now) entry.fade = *std::exchange(entry.upcoming, std::nullopt);
    Fade& fade = entry.fade;
    if (const std::uint64_t from = std::max(fade.start, then); !entry.is_exempt && from < std::min(now, fade.end)) {
      const double lost = frames * static_cast<double>(now - from) / static_cast<double>(now - then);
      const auto reached = static_cast<std::uint64_t>(std::llround(static_cast<double>(now) - lost));
      fade = {fade.at(reached), fade.to, now, now + fade.end - std::min(fade.end, reached)};
    }
    moves = moves || entry.upcoming || fade.end > now;
  }
  return moves;
}

void ParameterTable::exempt_from(std::uint64_t frame) {
  for (Entry& entry : entries_) entry.is_exempt = entry.upcoming.value_or(entry.fade).start >= frame;
}

}  // namespace knell
