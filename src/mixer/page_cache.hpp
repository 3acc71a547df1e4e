#pragma once

#include <hwy/cache_control.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "dsp/oversampler.hpp"
#include "knell/random.hpp"

namespace knell {

/// Pages of clips as `dsp::Oversampler` makes them. The audio thread makes each when a track first needs it, which
/// takes microseconds, so a clip costs no more memory than its own samples and any pitch can start at once.
class PageCache {
 public:
  /// Samples from one page to the next. They overlap, so that a quantum always lies within one.
  static constexpr std::int64_t page_samples = 2016;
  static_assert(page_samples + dsp::OversampledJob::most_read == dsp::Oversampler::longest);

  struct Page {
    std::int16_t* samples;
    float scale;
    const std::int16_t* successor;  ///< The page that was last wanted after this one.
  };

  PageCache();

  /// The page that a key names. If it is not there, `make(samples)` fills it and returns its scale; those may be the
  /// samples of any page that was found before. `hint` starts at 0 and is kept for each reader, which mostly wants the
  /// same page again.
  template <class Make>
  Page find(std::uint64_t key, std::uint16_t& hint, Make&& make) {
    if (entries_[hint].key != key && !look_up(key, hint))
      entries_[hint].scale = make(std::span{samples_of(hint), dsp::Oversampler::longest});
    const Entry& entry = entries_[hint];
    return {samples_of(hint), entry.scale, samples_of(entry.successor)};
  }
  /// Starts to fetch what `find()` will read of the page after this one.
  HWY_INLINE void prefetch_successor(std::uint16_t hint) const { hwy::Prefetch(&entries_[entries_[hint].successor]); }

 private:
  static constexpr std::uint16_t none = UINT16_MAX;
  struct Entry {
    std::uint64_t key = 0;
    float scale = 0;
    std::uint16_t next = none;  // In its bucket.
    std::uint16_t successor = 0;
  };

  std::size_t bucket_of(std::uint64_t key) const { return (key >> 32U) & (buckets_.size() - 1); }
  std::int16_t* samples_of(std::size_t index) { return samples_.get() + index * dsp::Oversampler::longest; }
  /// Moves `index` on from the last page. False if the new one has yet to be made, in the room that it then gives.
  bool look_up(std::uint64_t key, std::uint16_t& index);
  std::uint16_t claim(std::uint64_t key);

  std::vector<Entry> entries_;
  std::vector<std::uint16_t> buckets_;
  std::unique_ptr<std::int16_t[]> samples_;  // Not cleared, so that only the pages in use take memory.
  std::uint16_t filled_ = 0;
  Random random_{1};
};

}  // namespace knell
