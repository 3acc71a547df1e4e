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
  static constexpr int window_size = 1024, rows = 128;

  /// It will be given `lead` frames, up to half a window, before the `format.frames` that it shows.
  SpectrogramMaker(const AudioFormat& format, int columns, std::int64_t lead)
      : format_(format),
        columns_(columns),
        recent_(static_cast<std::size_t>(window_size / 2 - lead)),
        first_frame_(-window_size / 2) {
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

/// Widens the peaks that the samples from `first_frame` on fall in, of `frames` in all.
void add_to_peaks(Analysis& analysis, std::span<const float> samples, std::int64_t first_frame, std::int64_t frames) {
  const std::int64_t count = std::ssize(analysis.peaks);
  const std::size_t channels = analysis.channels.size();
  for (std::int64_t frame = first_frame; !samples.empty() && frame < frames;) {
    const std::int64_t index = frame * count / frames, end = ((index + 1) * frames + count - 1) / count;
    const auto size = std::min(static_cast<std::size_t>(end - frame) * channels, samples.size());
    Peak& all = analysis.peaks[static_cast<std::size_t>(index)];
    for (std::size_t channel = 0; channel < channels; ++channel) {
      Peak peak = analysis.channels[channel][static_cast<std::size_t>(index)];
      for (std::size_t at = channel; at < size; at += channels) peak.widen({samples[at], samples[at]});
      all.widen(analysis.channels[channel][static_cast<std::size_t>(index)] = peak);
    }
    analysis.peak = std::max({analysis.peak, -all.low, all.high});
    samples = samples.subspan(size);
    frame = end;
  }
}

}  // namespace

Result<Analysis> analyse(const Sound& sound, int peaks, int columns, const std::atomic<bool>& cancelled,
                         std::optional<Interval> span) {
  const Result<std::unique_ptr<Decoder>> opened = sound.open();
  if (!opened) return opened.error();
  Decoder& decoder = **opened;
  Analysis analysis{.format = decoder.format()};
  AudioFormat part = analysis.format;
  const double rate = part.rate;
  const std::int64_t last = span ? std::min<std::int64_t>(std::llround(span->to * rate), part.frames) : part.frames;
  const std::int64_t first = span ? std::min<std::int64_t>(std::llround(span->from * rate), last) : 0;
  const std::int64_t margin = SpectrogramMaker::window_size / 2, lead = std::min(first, margin);
  if (const Status sought = first > 0 ? decoder.seek(first - lead) : Status{}; !sought) return sought.error();
  part.frames = last - first;
  const auto channels = static_cast<std::size_t>(part.channels);
  analysis.span = {static_cast<double>(first) / rate, static_cast<double>(last) / rate};
  analysis.peaks.resize(static_cast<std::size_t>(std::min<std::int64_t>(peaks, part.frames)));
  analysis.channels.assign(channels, analysis.peaks);
  std::optional<SpectrogramMaker> spectrogram;
  if (columns > 0) spectrogram.emplace(part, columns, lead);

  std::vector<float> block(8192 * channels);
  for (std::int64_t frame = -lead; frame < part.frames + margin && !cancelled;) {
    const auto wanted = static_cast<std::size_t>(frame < 0 ? lead : 8192);
    const Result<std::size_t> frames = decoder.read(std::span{block}.first(wanted * channels));
    if (!frames) return frames.error();
    if (*frames == 0) break;
    const auto samples = std::span{block}.first(*frames * channels);
    if (frame >= 0) add_to_peaks(analysis, samples, frame, part.frames);
    if (spectrogram) spectrogram->add(samples);
    frame += static_cast<std::int64_t>(*frames);
  }
  if (spectrogram) analysis.spectrogram = spectrogram->finish(analysis.peak);
  return analysis;
}

double nearest_zero_crossing(const Sound& sound, double seconds) {
  const Result<std::unique_ptr<Decoder>> decoder = sound.open();
  if (!decoder) return seconds;
  const AudioFormat format = (*decoder)->format();
  const std::int64_t reach = format.rate / 50, wanted = std::llround(seconds * format.rate);
  if (wanted <= 0 || wanted >= format.frames) return seconds;
  const std::int64_t first = std::max<std::int64_t>(wanted - reach, 0);
  std::vector<float> samples(static_cast<std::size_t>(2 * reach * format.channels));
  if (!(*decoder)->seek(first) || !(*decoder)->read(samples)) return seconds;
  std::optional<std::int64_t> best;
  float before = 0;
  for (std::int64_t frame = first; frame < std::min(first + 2 * reach, format.frames); ++frame) {
    const float* start = &samples[static_cast<std::size_t>((frame - first) * format.channels)];
    const float sum = std::accumulate(start, start + format.channels, 0.0F);
    if (before < 0 && sum >= 0 && (!best || std::abs(frame - wanted) < std::abs(*best - wanted))) best = frame;
    before = sum;
  }
  return best ? static_cast<double>(*best) / format.rate : seconds;
}

}  // namespace knell::studio
