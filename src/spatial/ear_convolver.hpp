#pragma once

#include <cstddef>
#include <vector>

#include "dsp/aligned_floats.hpp"
#include "dsp/block.hpp"

namespace knell::spatial {

/// Runs one line for each ear through each of several filters, and sums each ear's results.
///
/// It is partitioned overlap-add by FFT. The left ear is the real part and the right the imaginary, since they share
/// their filters, and each lane of a vector holds another filter, so the transforms need no shuffles.
class EarConvolver {
 public:
  static constexpr std::size_t most_filters = 16;
  static constexpr std::size_t bins = 2 * dsp::quantum;

  EarConvolver() = default;
  /// The filters are all of one length.
  explicit EarConvolver(const std::vector<std::vector<float>>& filters);

  /// The floats that each user keeps between quanta, starting as zeros.
  std::size_t tail_floats() const { return 2 * (parts_ + 1) * dsp::quantum; }
  /// The quanta after its last input for which it still sounds.
  std::size_t tail_quanta() const { return parts_; }

  /// `lines` has a quantum for each of `most_filters` on the left, then on the right, and is left as zeros. Adds one
  /// quantum to each ear.
  void process(float* lines, float* tail, float* left, float* right);

 private:
  static constexpr std::size_t bin_room = 2 * most_filters;  // Floats.

  std::size_t filters_ = 0, parts_ = 0;
  std::vector<float> twiddles_;
  dsp::AlignedFloats spectra_;  // For each part of the filters' length, in the transform's own order.
  dsp::AlignedFloats work_;     // A transform, and then a sum for each part.
};

}  // namespace knell::spatial
