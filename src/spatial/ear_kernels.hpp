#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "dsp/block.hpp"
#include "spatial/ear_model.hpp"

namespace knell::spatial {

/// Fractional delays through eight taps. A whole delay is exact, so the nearer ear costs only a copy.
struct DelayTaps {
  static constexpr int steps_per_sample = 512;
  /// A quantum glides in up to eight pieces, each of which can move by one sample.
  static constexpr int most_pieces = 8;
  static constexpr int fastest_glide = most_pieces * steps_per_sample;
  /// Samples that the taps add to every delay.
  static constexpr int latency = 3;
  /// Eight taps after a zero, so that a row can also be read as nine taps that start one sample earlier.
  static constexpr int row = 9;

  std::vector<float> rows{};
};

/// One quantum of a source on its way into the shared filters.
struct alignas(64) EarFeed {
  std::array<std::array<float, dsp::quantum>, 2> ears{};
  EarWeights from{}, slope{};  ///< The slope is for each sample.
  float* samples = nullptr;    ///< A quantum, with room for the source's history before it.
  std::array<int, 2> delay_from{}, delay_to{};
  /// It turns so slowly that its weights can move in steps of `held_frames`, with errors 60 dB down.
  bool is_slow = false;

  static constexpr std::size_t held_frames = 32;
};

/// That the functions below take at a time.
inline constexpr std::size_t most_feeds = 8;

/// Copies a quantum and its history into the feed, and brings the history up to date. The history is a multiple of 16
/// floats, and at least `DelayTaps::row` more than the longest delay.
void load_feed(const float* in, std::span<float> history, EarFeed& feed);

/// Moves `weights` a share of the way to `wanted`, and gives the feed that glide.
void glide_weights(EarWeights& weights, const EarWeights& wanted, float share, EarFeed& feed);

/// Makes each feed's two ears from its samples.
void delay_ears(const DelayTaps& taps, std::span<EarFeed> feeds);

/// Adds each feed's ears to the lines of `EarConvolver::process()`, of which an even number of `filters` are in use.
void weigh_feeds(std::span<const EarFeed> feeds, std::size_t filters, float* lines);

}  // namespace knell::spatial
