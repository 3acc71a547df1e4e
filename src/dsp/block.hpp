#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace knell::dsp {

/// The frames that the mixer makes at a time: a whole number of vectors on every instruction set.
inline constexpr std::size_t quantum = 128;

/// Floats past the end of a span that a kernel may read or write and then ignore.
inline constexpr std::size_t overrun = 32;

inline constexpr std::size_t floats_per_cache_line = 16;

constexpr std::size_t next_multiple(std::size_t value, std::size_t of) { return (value + of - 1) / of * of; }

/// One quantum of one channel.
struct alignas(64) Block {
  std::array<float, quantum + overrun> samples{};

  float* data() { return samples.data(); }
  const float* data() const { return samples.data(); }
  void clear() { samples.fill(0); }
};

inline constexpr Block silence{};

/// The share of the way that a one-pole smoother with this time constant goes in a quantum.
constexpr float share_per_quantum(float seconds, int rate) {
  return 1 / (0.5F + std::max(0.5F, seconds * static_cast<float>(rate) / quantum));
}

}  // namespace knell::dsp
