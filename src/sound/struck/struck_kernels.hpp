#pragma once

#include <array>
#include <cstddef>

#include "sound/struck/score.hpp"

/// The vector loops of a `Synth`. Each lane is a resonator or a band of noise.
namespace knell::struck_kernels {

/// Frames between two changes of any gain.
inline constexpr std::size_t hop = 32;

/// y[n] = `feedback1` y[n-1] + `feedback2` y[n-2] + `input` x[n]. Those past `count` may be run too, so they must be
/// silent or nearly so.
struct Resonators {
  static constexpr std::size_t capacity = 192;
  using Values = std::array<float, capacity>;

  alignas(64) Values feedback1{}, feedback2{}, input{}, last{}, before_last{};
  std::size_t count = 0;
};

/// Two equal band-passes for each band, which with their `input` gain keep white noise's power.
struct BandFilters {
  alignas(64) struck::Spectrum feedback1{}, feedback2{}, input{};
};
struct BandStates {
  alignas(64) std::array<struck::Spectrum, 4> values{};
};

/// All that sounds in one hop.
struct Hop {
  Resonators& modes;
  const float* force;  ///< What drives `modes`, or null.
  Resonators& grains;
  const BandFilters& filters;
  BandStates& states;
  const float* noise;  ///< A value for each band at each frame, or null for silence.
  const struck::Spectrum& noise_power;
};

void render_hop(const Hop& parts, float* out);

}  // namespace knell::struck_kernels
