#include "sound/struck/bank.hpp"

namespace knell::struck {

const Resonance& ResonanceCache::of(const MaterialTable& table, Material material, const Resonator& resonator) {
  const Key key{material, resonator};
  const auto near = entries_.lower_bound(key);
  if (near != entries_.end() && near->first == key) return near->second;
  // A neighbour in size is as good as one at random to let go of.
  if (entries_.size() >= most_entries_) entries_.erase(near != entries_.end() ? near : entries_.begin());
  return entries_.emplace(key, resonance_of(table[material], resonator)).first->second;
}

void ResonanceCache::forget(Material material) {
  std::erase_if(entries_, [&](const auto& entry) { return entry.first.first == material; });
}

void ResonanceCache::set_limit(std::size_t bytes) {
  most_entries_ = std::max<std::size_t>(bytes / entry_bytes, 1);
  while (entries_.size() > most_entries_) entries_.erase(entries_.begin());
}

const SynthPool::Entry& SynthPool::ready(const Score& score) {
  std::size_t tried = 0;
  while (tried < entries_.size() && !is_idle(entries_[next_].sound)) {
    next_ = (next_ + 1) % entries_.size();
    ++tried;
  }
  if (tried == entries_.size()) reserve((next_ = tried) + 1);
  entries_[next_].synth->set_score(score);
  return entries_[next_];
}

void SynthPool::reserve(std::size_t count) {
  while (entries_.size() < count) {
    const auto synth = std::make_shared<Synth>();
    entries_.push_back({synth, generator_sound(synth, synth_rate)});
  }
}

}  // namespace knell::struck
