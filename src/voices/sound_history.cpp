#include "voices/sound_history.hpp"

#include <algorithm>

namespace knell {

SoundHistory::Entry& SoundHistory::entry_of(const Definition& sound) {
  if (entries_.size() > sweep_above_) {
    std::erase_if(entries_, [](const auto& entry) { return entry.second.sound.expired(); });
    sweep_above_ = 64 + 2 * entries_.size();
  }
  return entries_.try_emplace(sound.get(), Entry{sound}).first->second;
}

bool SoundHistory::admit(const Definition& sound, std::uint64_t frame, int rate, float gain) {
  constexpr float far_louder = 10;  // 20 dB, at which the last play cannot stand for this one.
  if (!(sound->settings.min_gap > 0)) return true;
  Entry& entry = entry_of(sound);
  if (const auto& last = entry.last_frame; last && gain <= far_louder * entry.last_gain) {
    const std::uint64_t apart = std::max(frame, *last) - std::min(frame, *last);
    if (static_cast<double>(apart) + 0.5 < double{sound->settings.min_gap} * rate) return false;
  }
  entry.last_frame = frame;
  entry.last_gain = gain;
  return true;
}

std::size_t SoundHistory::pick(const Definition& sound, Random& random) {
  const auto count = static_cast<std::uint32_t>(sound->parts.size());
  std::optional<std::uint32_t>& last = entry_of(sound).last_choice;
  last = last ? (*last + 1 + random.below(count - 1)) % count : random.below(count);
  return *last;
}

}  // namespace knell
