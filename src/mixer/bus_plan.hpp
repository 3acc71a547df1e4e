#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "knell/output.hpp"
#include "mixer/fade.hpp"

namespace knell {

/// Bus 0 is the master.
struct BusPlan {
  Fade volume{};
  Fade trim{};  ///< Mute and the player's own volume.
  /// Octaves that the low-pass is closed from wide open, so that a fade sounds even. 0 is off.
  Fade dullness = Fade::steady(0);
  Effect* effect = nullptr;
};

/// The cutoff in hertz from which `BusPlan::dullness` counts.
inline float open_cutoff(int rate) { return std::min(21000.0F, 0.45F * static_cast<float>(rate)); }

struct DuckingPlan {
  std::uint8_t bus = 0, by = 0;
  float depth_db = 0;
  float attack = 0, release = 0;  ///< Seconds.
};

inline constexpr std::size_t max_duckings = 64;

}  // namespace knell
