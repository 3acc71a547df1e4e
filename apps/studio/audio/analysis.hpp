#pragma once

#include <QImage>
#include <atomic>
#include <vector>

#include "knell/sound.hpp"

namespace knell::studio {

/// The extremes of a stretch of samples, over all channels.
struct Peak {
  float low = 0, high = 0;
};

inline constexpr double spectrogram_lowest_hz = 40, spectrogram_highest_hz = 20000;
inline constexpr float spectrogram_range_db = 80;

/// What Studio draws of a sound.
struct Analysis {
  AudioFormat format{};
  float peak = 0;
  std::vector<Peak> peaks{};
  /// Time across and octaves up. A pixel's index runs from 0 at `spectrogram_range_db` below the peak to 255 at it.
  QImage spectrogram{};
};

/// Reads the sound once, in memory that does not grow with its length. No `columns` means no spectrogram.
Result<Analysis> analyse(const Sound& sound, int peaks, int columns, const std::atomic<bool>& cancelled);

}  // namespace knell::studio
