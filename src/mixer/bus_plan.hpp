#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "dsp/compressor.hpp"
#include "dsp/two_pole.hpp"
#include "knell/bus.hpp"
#include "mixer/fade.hpp"

namespace knell {

class DelayEffect;

/// The cutoffs in hertz at which a bus's filters are off. Plans count octaves from there, so that a glide sounds even.
inline float open_cutoff(int rate) { return std::min(open_low_pass_hz, 0.45F * static_cast<float>(rate)); }
inline constexpr float open_high_pass_hz = 10;

struct DelayPlan {
  DelayEffect* effect = nullptr;  ///< It stays once a bus has had one, so that its echoes ring out.
  std::size_t frames = dsp::quantum;
  float feedback = 0, wet = 0;
};

struct ChainPlan {
  float high_pass_octaves = 0;
  std::array<dsp::TwoPoleShape, max_eq_bands> eq{};
  float drive = 0;
  float low_pass_octaves = 0;
  Fade faded_low_pass_octaves = Fade::steady(0);  ///< The game's own. The tighter of the two counts.
  std::optional<dsp::Compressor::Settings> compressor{};
  DelayPlan delay{};
  std::array<Effect*, max_bus_effects> effects{};  ///< The nulls come last.
};

/// Bus 0 is the master, and a bus comes after its parent.
struct BusPlan {
  std::uint8_t parent = 0;
  bool paused = false;
  bool has_chain = false;  ///< False until the bus is first given any part of one.
  Fade volume{};
  Fade trim{};  ///< Mute and the player's own volume.
  float mix_gain = 1;
  ChainPlan chain{};
  TimedGlide glide{};  ///< To `mix_gain` and the chain's numbers.
};

struct DuckingPlan {
  std::uint8_t bus = 0, by = 0;
  float depth_db = 0;
  float attack = 0, release = 0;  ///< Seconds.
  float threshold_db = BusDucking::usual_threshold_db;
};

inline constexpr std::size_t max_duckings = 256;

}  // namespace knell
