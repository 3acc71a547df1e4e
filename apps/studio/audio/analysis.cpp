#include "audio/analysis.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <unsupported/Eigen/FFT>

#include "knell/math.hpp"

namespace knell::studio {
namespace {

/// Takes a sound block by block, and transforms a window round each column's time.
class SpectrogramMaker {
 public:
  SpectrogramMaker(const AudioFormat& format, int columns)
      : format_(format), columns_(columns), recent_(window_size / 2), first_frame_(-window_size / 2) {
    fft_.SetFlag(Eigen::FFT<float>::HalfSpectrum);
    for (int index = 0; index < window_size; ++index) {
      // Hann, scaled so that a sine's bin has the sine's amplitude.
      window_.push_back(
          static_cast<float>((1 - std::cos(2 * std::numbers::pi * index / window_size)) * 2 / window_size));
    }
    for (int row = 0; row <= rows; ++row) {
      const double hz = spectrogram_lowest_hz *
                        std::pow(spectrogram_highest_hz / spectrogram_lowest_hz, static_cast<double>(row) / rows);
      row_bins_.push_back(static_cast<std::size_t>(std::lround(hz * window_size / format.rate)));
    }
  }

  void add(std::span<const float> interleaved) {
    for (auto frame = interleaved.begin(); frame != interleaved.end(); frame += format_.channels) {
      recent_.push_back(std::accumulate(frame, frame + format_.channels, 0.0F) / static_cast<float>(format_.channels));
    }
    transform_ready_columns();
  }

  QImage finish(float peak) {
    recent_.resize(recent_.size() + window_size);
    transform_ready_columns();
    QImage image{columns_, rows, QImage::Format_Indexed8};
    image.fill(0U);
    const float floor_db = db_from_gain(std::max(peak, 1e-5F)) - spectrogram_range_db;
    for (int index = 0; index < static_cast<int>(levels_.size()); ++index) {
      const float share = std::clamp((db_from_gain(levels_[index]) - floor_db) / spectrogram_range_db, 0.0F, 1.0F);
      image.scanLine(rows - 1 - index % rows)[index / rows] = static_cast<uchar>(share * 255);
    }
    return image;
  }

 private:
  static constexpr int window_size = 1024, rows = 128;

  void transform_ready_columns() {
    for (; column_ < columns_; ++column_) {
      const std::int64_t start = format_.frames * (2 * column_ + 1) / (2 * columns_) - window_size / 2 - first_frame_;
      if (start + window_size > std::ssize(recent_)) break;
      transform(std::span{recent_}.subspan(static_cast<std::size_t>(start), window_size));
    }
    const std::ptrdiff_t spent = std::max<std::ptrdiff_t>(std::ssize(recent_) - window_size, 0);
    recent_.erase(recent_.begin(), recent_.begin() + spent);
    first_frame_ += spent;
  }

  void transform(std::span<const float> samples) {
    std::ranges::transform(samples, window_, windowed_.begin(), std::multiplies{});
    fft_.fwd(bins_, windowed_);
    for (int row = 0; row < rows; ++row) {
      const std::size_t end = std::min(std::max(row_bins_[row + 1], row_bins_[row] + 1), bins_.size());
      float power = 0;
      for (std::size_t bin = row_bins_[row]; bin < end; ++bin) power = std::max(power, std::norm(bins_[bin]));
      levels_.push_back(std::sqrt(power));
    }
  }

  AudioFormat format_;
  int columns_, column_ = 0;
  std::vector<float> recent_;
  std::int64_t first_frame_;  ///< Of `recent_`.
  Eigen::FFT<float> fft_;
  std::vector<float> window_, windowed_ = std::vector<float>(window_size), levels_;
  std::vector<std::complex<float>> bins_;
  std::vector<std::size_t> row_bins_;
};

/// Widens the peaks that the samples from `first_frame` on fall in.
void add_to_peaks(Analysis& analysis, std::span<const float> samples, std::int64_t first_frame) {
  const std::int64_t count = std::ssize(analysis.peaks), frames = analysis.format.frames;
  for (std::int64_t frame = first_frame; !samples.empty() && frame < frames;) {
    const std::int64_t index = frame * count / frames, end = ((index + 1) * frames + count - 1) / count;
    const auto size = std::min(static_cast<std::size_t>((end - frame) * analysis.format.channels), samples.size());
    const auto [low, high] = std::ranges::minmax(samples.first(size));
    Peak& peak = analysis.peaks[static_cast<std::size_t>(index)];
    peak = {std::min(peak.low, low), std::max(peak.high, high)};
    analysis.peak = std::max({analysis.peak, -low, high});
    samples = samples.subspan(size);
    frame = end;
  }
}

}  // namespace

Result<Analysis> analyse(const Sound& sound, int peaks, int columns, const std::atomic<bool>& cancelled) {
  const Result<std::unique_ptr<Decoder>> decoder = sound.open();
  if (!decoder) return decoder.error();
  Analysis analysis{.format = (*decoder)->format()};
  analysis.peaks.resize(static_cast<std::size_t>(std::min<std::int64_t>(peaks, analysis.format.frames)));
  std::optional<SpectrogramMaker> spectrogram;
  if (columns > 0) spectrogram.emplace(analysis.format, columns);

  const auto channels = static_cast<std::size_t>(analysis.format.channels);
  std::vector<float> block(8192 * channels);
  for (std::int64_t frame = 0; !cancelled;) {
    const Result<std::size_t> frames = (*decoder)->read(block);
    if (!frames) return frames.error();
    if (*frames == 0) break;
    const auto samples = std::span{block}.first(*frames * channels);
    add_to_peaks(analysis, samples, frame);
    if (spectrogram) spectrogram->add(samples);
    frame += static_cast<std::int64_t>(*frames);
  }
  if (spectrogram) analysis.spectrogram = spectrogram->finish(analysis.peak);
  return analysis;
}

}  // namespace knell::studio
