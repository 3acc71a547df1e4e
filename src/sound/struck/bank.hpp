#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "sound/struck/events.hpp"

namespace knell::struck {

/// Keeps bodies' resonances, so that each is worked out once. What it holds changes no sound.
class ResonanceCache {
 public:
  /// Valid until the next call.
  const Resonance& of(const MaterialTable& table, Material material, const Resonator& resonator);
  void forget(Material material);
  void set_limit(std::size_t bytes);
  std::size_t bytes() const { return entries_.size() * entry_bytes; }

 private:
  using Key = std::pair<Material, Resonator>;
  static constexpr std::size_t entry_bytes =
      sizeof(Key) + sizeof(Resonance) + 64;  // With the map's and the heap's own.

  std::map<Key, Resonance> entries_;
  std::size_t most_entries_ = 1;
};

/// Synths that are used again once their voices have ended, so that a play allocates nothing.
class SynthPool {
 public:
  struct Entry {
    std::shared_ptr<Synth> synth;
    Sound sound;
  };

  /// Play it before the next call.
  const Entry& ready(const Score& score);
  void reserve(std::size_t count);

 private:
  std::vector<Entry> entries_;
  std::size_t next_ = 0;
};

}  // namespace knell::struck
