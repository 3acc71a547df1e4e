#pragma once

#include <QImage>
#include <algorithm>
#include <atomic>
#include <optional>
#include <vector>

#include "knell/sound.hpp"

namespace knell::studio {

/// The extremes of a stretch of samples.
struct Peak {
  float low = 0, high = 0;

  void widen(Peak other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
};

inline constexpr double spectrogram_lowest_hz = 40, spectrogram_highest_hz = 20000;
inline constexpr float spectrogram_range_db = 80;

/// What Studio draws of a sound.
struct Analysis {
  AudioFormat format{};
  Interval span{};  ///< The seconds that the rest covers.
  float peak = 0;
  std::vector<Peak> peaks{};                  ///< Over all channels.
  std::vector<std::vector<Peak>> channels{};  ///< The same for each.
  /// Time across and octaves up. A pixel's index runs from 0 at `spectrogram_range_db` below the peak to 255 at it.
  QImage spectrogram{};
};

/// Reads the sound, or a `span` of it, once, in memory that does not grow with its length. No `columns` means no
/// spectrogram.
Result<Analysis> analyse(const Sound& sound, int peaks, int columns, const std::atomic<bool>& cancelled,
                         std::optional<Interval> span = {});

/// The nearest time within 20 ms at which the sum of the channels rises through zero, or else `seconds` itself. A loop
/// between two such has no step, and no turn, at its seam.
double nearest_zero_crossing(const Sound& sound, double seconds);

}  // namespace knell::studio
