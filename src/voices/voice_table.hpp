#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <string>
#include <vector>

#include "voices/voice_state.hpp"

namespace knell {

/// Holds the voices, and turns handles into them.
class VoiceTable {
 public:
  explicit VoiceTable(std::size_t capacity);

  bool is_full() const { return active_.size() == capacity_; }
  /// Only while it is not full.
  VoiceState& add(std::string_view caption);
  /// Null for a handle that is stale or was never given out.
  VoiceState* find(Voice voice) {
    return voice.index < voices_.size() && voices_[voice.index].handle == voice && !voices_[voice.index].ended
               ? &voices_[voice.index]
               : nullptr;
  }
  /// The caption given with its play, if any.
  std::string_view caption_of(const VoiceState& voice) const { return captions_[voice.handle.index]; }

  /// In the order that they were played. Those that have ended stay until `recycle()`.
  std::span<VoiceState* const> all() const { return active_; }
  std::size_t playing() const { return active_.size() - ended_.size(); }

  void end(VoiceState& voice);
  std::span<const Voice> ended() const { return ended_; }
  /// Frees those that have ended.
  void recycle();

 private:
  // Reserved whole but filled as needed, so that pointers stay good and unused memory is never touched.
  std::size_t capacity_;
  std::vector<VoiceState> voices_;
  // Room for a thousand or so captions, so that playing one does not go to the heap. A voice's string is kept for the
  // next voice and grows by doubling, so what is never given back stays bounded.
  std::pmr::monotonic_buffer_resource caption_memory_{std::size_t{128} << 10U};
  std::vector<std::pmr::string> captions_;
  std::vector<VoiceState*> active_, free_;
  std::vector<Voice> ended_;
};

}  // namespace knell
