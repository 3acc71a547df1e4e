#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <utility>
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
  /// Those that a voice's triggers started, and that have not ended.
  template <class Visit>
  void for_each_owned(const VoiceState& owner, Visit visit) const {
    if (owner.owned == 0) return;
    for (VoiceState* voice : active_)
      if (voice->owner == &owner && !voice->ended) visit(*voice);
  }
  std::size_t playing() const { return active_.size() - ended_.size(); }

  void end(VoiceState& voice, Ending why);
  /// Known for the last thousand or so.
  Ending ending_of(Voice voice) const;
  /// Not those that a trigger started, whose handles the game never had.
  std::span<const Voice> ended() const { return ended_plays_; }
  /// Frees those that have ended.
  void recycle();

 private:
  // Reserved whole but filled as needed, so that pointers stay good and unused memory is never touched.
  std::size_t capacity_;
  // For voices' layers, triggers and parameters, so that a steady game does not go to the heap.
  static constexpr std::size_t first_part_bytes = std::size_t{1} << 20U;
  std::unique_ptr<std::byte[]> first_parts_{new std::byte[first_part_bytes]};
  std::pmr::monotonic_buffer_resource part_memory_{first_parts_.get(), first_part_bytes};
  std::pmr::unsynchronized_pool_resource part_pool_{
      {.max_blocks_per_chunk = 64, .largest_required_pool_block = std::size_t{1} << 17U}, &part_memory_};
  std::vector<VoiceState> voices_;
  // Room for a thousand or so captions, so that playing one does not go to the heap. A voice's string is kept for the
  // next voice and grows by doubling, so what is never given back stays bounded.
  std::pmr::monotonic_buffer_resource caption_memory_{std::size_t{128} << 10U};
  std::vector<std::pmr::string> captions_;
  std::vector<VoiceState*> active_, free_;
  std::vector<Voice> ended_, ended_plays_;
  std::array<std::pair<Voice, Ending>, 1024> endings_{};
  std::size_t endings_count_ = 0;
};

}  // namespace knell
