#pragma once

/// kemar_table.inc holds 16-bit numbers: each filter's taps, then each point's direction, delay, left weights and right
/// weights. These are what one step of each stands for.
namespace knell::spatial::kemar_step {

inline constexpr float tap = 1.0F / 4096;
inline constexpr float direction = 1.0F / 10000;
inline constexpr float delay = 1e-6F;
inline constexpr float weight = 1.0F / 1024;

}  // namespace knell::spatial::kemar_step
