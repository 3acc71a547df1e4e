#pragma once

#include <hwy/base.h>
#include <hwy/cache_control.h>

#include <cstddef>

#include "dsp/block.hpp"

namespace knell::dsp {

/// Starts bringing about a quantum of samples into the cache. They need not exist.
HWY_INLINE void prefetch_quantum(const float* samples) {
  constexpr std::size_t floats_per_line = 16;
  HWY_UNROLL(16)
  for (std::size_t i = 0; i <= quantum + floats_per_line; i += floats_per_line) hwy::Prefetch(samples + i);
}

}  // namespace knell::dsp
