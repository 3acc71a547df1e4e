#include "voices/voice_table.hpp"

namespace knell {

VoiceTable::VoiceTable(std::size_t capacity) : capacity_(capacity) {
  voices_.reserve(capacity);
  captions_.reserve(capacity);
  active_.reserve(capacity);
  free_.reserve(capacity);
  ended_.reserve(capacity);
}

VoiceState& VoiceTable::add(std::string_view caption) {
  if (free_.empty()) {
    captions_.emplace_back(&caption_memory_);
    free_.push_back(&voices_.emplace_back(VoiceState{.handle = {static_cast<std::uint32_t>(voices_.size()), 0}}));
  }
  VoiceState* voice = free_.back();
  free_.pop_back();
  const Voice last = voice->handle;
  *voice = {.handle = {last.index, last.generation == UINT32_MAX ? 1 : last.generation + 1}};
  captions_[last.index].assign(caption);
  active_.push_back(voice);
  return *voice;
}

void VoiceTable::end(VoiceState& voice) {
  voice.ended = true;
  ended_.push_back(voice.handle);
}

void VoiceTable::recycle() {
  if (ended_.empty()) return;
  std::erase_if(active_, [](const VoiceState* voice) { return voice->ended; });
  for (const Voice handle : ended_) {
    VoiceState& voice = voices_[handle.index];
    voice.playhead.source.reset();
    voice.sound.reset();
    voice.chosen.reset();
    free_.push_back(&voice);
  }
  ended_.clear();
}

}  // namespace knell
