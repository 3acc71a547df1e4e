#pragma once

#include <array>
#include <cstddef>

namespace knell::dsp {

/// The frames that the mixer makes at a time: a whole number of vectors on every instruction set.
inline constexpr std::size_t quantum = 128;

/// Floats past the end of a span that a kernel may read or write and then ignore.
inline constexpr std::size_t overrun = 32;

/// One quantum of one channel.
struct alignas(64) Block {
  std::array<float, quantum + overrun> samples{};

  float* data() { return samples.data(); }
  const float* data() const { return samples.data(); }
  void clear() { samples.fill(0); }
};

}  // namespace knell::dsp
