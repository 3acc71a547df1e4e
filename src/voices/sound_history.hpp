#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>

#include "knell/random.hpp"
#include "sound/sound_data.hpp"

namespace knell {

/// What one engine remembers of how each sound was last played. It allocates once for each sound that needs it.
class SoundHistory {
 public:
  using Definition = std::shared_ptr<const SoundDefinition>;

  /// False if `frame` is within the sound's minimum gap of its last play, unless that was far fainter. Otherwise this
  /// becomes its last play.
  bool admit(const Definition& sound, std::uint64_t frame, int rate, float gain);
  /// The index of one of its variations, but not the one picked last time.
  std::size_t pick(const Definition& sound, Random& random);

 private:
  struct Entry {
    std::weak_ptr<const SoundDefinition> sound{};  // Also keeps the address from going to another sound.
    std::optional<std::uint64_t> last_frame{};
    float last_gain = 0;
    std::optional<std::uint32_t> last_choice{};
  };

  Entry& entry_of(const Definition& sound);

  std::unordered_map<const SoundDefinition*, Entry> entries_;
  std::size_t sweep_above_ = 64;
};

}  // namespace knell
