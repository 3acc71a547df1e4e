#include "voices/voice_table.hpp"

#include <algorithm>

namespace knell {

VoiceTable::VoiceTable(std::size_t capacity) : capacity_(capacity) {
  voices_.reserve(capacity);
  captions_.reserve(capacity);
  active_.reserve(capacity);
  free_.reserve(capacity);
  ended_.reserve(capacity);
  ended_plays_.reserve(capacity);
}

VoiceState& VoiceTable::add(std::string_view caption) {
  if (free_.empty()) {
    captions_.emplace_back(&caption_memory_);
    free_.push_back(&voices_.emplace_back(Voice{static_cast<std::uint32_t>(voices_.size()), 0}, &part_pool_));
  }
  VoiceState* voice = free_.back();
  free_.pop_back();
  const Voice last = voice->handle;
  std::destroy_at(voice);
  std::construct_at(voice, Voice{last.index, last.generation == UINT32_MAX ? 1 : last.generation + 1}, &part_pool_);
  captions_[last.index].assign(caption);
  active_.push_back(voice);
  return *voice;
}

void VoiceTable::end(VoiceState& voice, Ending why) {
  voice.ended = true;
  ended_.push_back(voice.handle);
  if (voice.owner != nullptr) {
    --voice.owner->owned;
    return;
  }
  ended_plays_.push_back(voice.handle);
  endings_[endings_count_++ % endings_.size()] = {voice.handle, why};
}

Ending VoiceTable::ending_of(Voice voice) const {
  const auto found = std::ranges::find(endings_, voice, &std::pair<Voice, Ending>::first);
  return found != endings_.end() ? found->second : Ending::unknown;
}

void VoiceTable::recycle() {
  if (ended_.empty()) return;
  std::erase_if(active_, [](const VoiceState* voice) { return voice->ended; });
  for (const Voice handle : ended_) {
    VoiceState& voice = voices_[handle.index];
    for (Layer& layer : voice.layers) layer.playhead.source.reset();
    voice.sound = voice.unedited = nullptr;
    voice.played_as = {};
    free_.push_back(&voice);
  }
  ended_.clear();
  ended_plays_.clear();
}

}  // namespace knell
