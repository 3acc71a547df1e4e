#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include "dsp/block.hpp"

namespace knell::dsp {

template <class T>
struct CacheLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t alignment{floats_per_cache_line * sizeof(float)};

  CacheLineAllocator() = default;
  template <class Other>
  explicit CacheLineAllocator(const CacheLineAllocator<Other>& /*other*/) {}
  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, alignment); }
  friend bool operator==(CacheLineAllocator, CacheLineAllocator) = default;
};
using AlignedFloats = std::vector<float, CacheLineAllocator<float>>;

}  // namespace knell::dsp
