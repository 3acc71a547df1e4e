#include "mixer/page_cache.hpp"

#include <hwy/base.h>

#include <bit>

namespace knell {
namespace {

// 14.5 MB, which holds 70 seconds of 44.1 kHz.
constexpr std::size_t pages = 3072;

}  // namespace

PageCache::PageCache()
    : entries_(pages),
      buckets_(std::bit_ceil(2 * entries_.size()), none),
      // One more, for the kernel to fetch ahead into.
      samples_(std::make_unique_for_overwrite<std::int16_t[]>((entries_.size() + 1) * dsp::Oversampler::longest)) {}

HWY_NOINLINE bool PageCache::look_up(std::uint64_t key, std::uint16_t& index) {
  std::uint16_t& successor = entries_[index].successor;
  std::uint16_t found = entries_[successor].key == key ? successor : buckets_[bucket_of(key)];
  while (found != none && entries_[found].key != key) found = entries_[found].next;
  index = successor = found != none ? found : claim(key);
  return found != none;
}

std::uint16_t PageCache::claim(std::uint64_t key) {
  std::uint16_t index = filled_;
  if (filled_ < entries_.size()) {
    ++filled_;
  } else {
    // At random, since dropping the oldest would miss every time once the loops that play no longer all fit.
    index = static_cast<std::uint16_t>(random_.below(filled_));
    std::uint16_t* link = &buckets_[bucket_of(entries_[index].key)];
    while (*link != index) link = &entries_[*link].next;
    *link = entries_[index].next;
  }
  entries_[index].key = key;
  entries_[index].next = buckets_[bucket_of(key)];
  buckets_[bucket_of(key)] = index;
  return index;
}

}  // namespace knell
