#pragma once

#include <cstdint>

namespace knell {

/// A seeded generator (SplitMix64; Steele, Lea and Flood, 2014). The standard library's distributions differ from
/// one platform to the next, which would break replays.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed_value = 1) : state_(seed_value) {}  // Bullet has a global `seed`.

  constexpr std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }
  /// Even over [0, 1).
  constexpr float uniform() { return static_cast<float>(next() >> 40U) * 0x1p-24F; }
  constexpr float uniform(float low, float high) { return low + (high - low) * uniform(); }
  /// Even over 0 to `count` - 1.
  constexpr std::uint32_t below(std::uint32_t count) {
    return static_cast<std::uint32_t>(((next() >> 32U) * count) >> 32U);
  }
  constexpr bool chance(float probability) { return uniform() < probability; }

 private:
  std::uint64_t state_;
};

}  // namespace knell
