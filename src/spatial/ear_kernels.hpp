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
};

/// Copies a quantum and its history into the feed, and brings the history up to date. The history is a multiple of 16
/// floats, and at least `DelayTaps::row` more than the longest delay.
void load_feed(const float* in, std::span<float> history, EarFeed& feed);

/// Moves `weights` a share of the way to `wanted`, and gives the feed that glide.
void glide_weights(EarWeights& weights, const EarWeights& wanted, float share, EarFeed& feed);

/// Makes each feed's two ears from its samples.
void delay_ears(const DelayTaps& taps, std::span<EarFeed> feeds);

/// The inputs of one ear's filters: for each, `taps` floats of history and then the quantum being summed.
struct FilterLines {
  float* first;
  std::size_t count, taps;

  /// A filter's length is a multiple of this.
  static constexpr std::size_t tap_group = 32;
  /// The extra floats spread the lines over the cache's sets.
  constexpr std::size_t stride() const { return taps + dsp::quantum + 16; }
};

/// Adds each feed's ear (0 is left) to that ear's lines.
void weigh_ear(std::span<const EarFeed> feeds, std::size_t ear, const FilterLines& lines);

/// Adds one quantum of every line through its filter to `out`, and readies the lines for the next.
void convolve_ear(const FilterLines& lines, const float* filters, float* out);

}  // namespace knell::spatial
