#include "knell/audio_cache.hpp"

#include <utility>

#include "knell/files.hpp"

namespace knell {

Sound AudioCache::load(const std::filesystem::path& file, Storage storage, SoundSettings settings) {
  std::error_code ignored;  // Loading tells what is wrong with the file.
  Entry& entry = entries_[{file, last_write_time(file, ignored), file_size(file, ignored), storage}];
  entry.is_used = true;
  // A file that failed may only have been locked.
  if (!entry.sound || !entry.sound.preload()) entry.sound = load_audio(file, storage);
  if (settings.name.empty()) settings.name = entry.sound.settings().name;
  return entry.sound.with(std::move(settings));
}

void AudioCache::forget_unused() {
  std::erase_if(entries_, [](const auto& each) { return !each.second.is_used; });
  for (auto& [version, entry] : entries_) entry.is_used = false;
}

}  // namespace knell
