#pragma once

#include <algorithm>
#include <cstdint>

namespace knell {

/// Seconds over which a change that is timed to the sample glides, if it has no fade of its own.
inline constexpr double exact_glide = 0.005;

/// One update's place on the engine's clock.
struct UpdateTime {
  std::uint64_t now = 0;       ///< The first frame that it can change.
  std::uint64_t next = 0;      ///< About where the next update will fall.
  std::uint64_t soon = 0;      ///< Two updates ahead, so that one late update makes nothing late.
  std::uint64_t rendered = 0;  ///< `Engine::clock()`, which is a little behind `now`.
  float seconds = 0;           ///< Since the last update.
  int rate = 48000;
  bool may_wait = false;  ///< Offline, for a sound that another thread is making.

  std::uint64_t frames(double duration) const {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and quicker than a call for every voice.
    return static_cast<std::uint64_t>(std::clamp(duration, 0.0, 1e9) * rate + 0.5);
  }
};

}  // namespace knell
