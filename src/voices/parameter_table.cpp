#include "voices/parameter_table.hpp"

#include <algorithm>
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

}  // namespace knell
