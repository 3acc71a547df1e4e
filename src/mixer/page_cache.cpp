#include "mixer/page_cache.hpp"

#include <hwy/base.h>
#include <hwy/cache_control.h>

#include <bit>

namespace knell {
namespace {

// 14.5 MB, which holds 70 seconds of 44.1 kHz.
constexpr std::size_t pages = 3072;
constexpr std::uint64_t most_finds_in_batch = 256;

}  // namespace

PageCache::PageCache()
    : entries_(pages),
      buckets_(std::bit_ceil(2 * entries_.size()), none),
      // One more, for the kernel to fetch ahead into.
      samples_(std::make_unique_for_overwrite<std::int16_t[]>((entries_.size() + 1) * dsp::Oversampler::longest)) {}

HWY_NOINLINE bool PageCache::look_up(std::uint64_t key, std::uint16_t& index) {
  std::uint32_t found = buckets_[bucket_of(key)];
  while (found != none && entries_[found].key != key) found = entries_[found].next;
  index = static_cast<std::uint16_t>(found != none ? found : claim(key));
  // The kernel fetches a quantum ahead, but only within a page.
  constexpr std::size_t per_cache_line = 2 * dsp::floats_per_cache_line;
  for (std::size_t i = 0; i < 2 * dsp::OversampledJob::most_read; i += per_cache_line)
    hwy::Prefetch(samples_of(index) + i);
  return found != none;
}

std::uint32_t PageCache::claim(std::uint64_t key) {
  std::uint32_t index = filled_;
  if (filled_ < entries_.size()) {
    ++filled_;
  } else {
    // At random, since dropping the oldest would miss every time once the loops that play no longer all fit.
    index = random_.below(filled_);
    while (entries_[index].used + most_finds_in_batch > finds_) index = (index + 1) % filled_;
    std::uint32_t* link = &buckets_[bucket_of(entries_[index].key)];
    while (*link != index) link = &entries_[*link].next;
    *link = entries_[index].next;
  }
  entries_[index].key = key;
  entries_[index].next = buckets_[bucket_of(key)];
  buckets_[bucket_of(key)] = index;
  return index;
}

}  // namespace knell
