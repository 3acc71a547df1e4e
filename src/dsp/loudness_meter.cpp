// ITU-R BS.1770-4: K-weighting, mean squares over blocks of 0.4 s that start every 0.1 s, then two gates. The blocks
// are kept as a histogram, so that memory does not grow with time.

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>

#include "dsp/denormals.hpp"
#include "dsp/mix.hpp"
#include "dsp/true_peak.hpp"
#include "knell/loudness.hpp"

namespace knell {
namespace {

constexpr int most_metered_channels = 8;
constexpr double absolute_gate_lufs = -70, relative_gate_lu = -10;
constexpr double bins_per_lu = 100;
constexpr std::size_t loudness_bins = 8000;  // Up to +10 LUFS; louder blocks share the last.
constexpr std::size_t momentary_steps = 4, short_term_steps = 30;

double lufs_of(double mean_square) { return -0.691 + 10 * std::log10(mean_square); }

std::size_t loudness_bin_of(double lufs) {
  return static_cast<std::size_t>(std::clamp((lufs - absolute_gate_lufs) * bins_per_lu, 0.0, loudness_bins - 1.0));
}

/// Speakers beside the head count for 1.5 dB more, and the LFE for nothing. The orders are those of WAV files.
double channel_weight(int channel, int channels) {
  if (channels >= 6 && channel == 3) return 0;
  return channels >= 4 && channel >= channels - 2 ? 1.41 : 1;
}

}  // namespace

/// One of K-weighting's two filters.
struct KWeightingStage {
  using State = std::array<double, 2>;

  /// The bilinear transform of (high s² + middle s / q + low) / (s² + s / q + 1).
  KWeightingStage(double hz, double q, double low, double middle, double high, int rate) {
    const double k = std::tan(std::numbers::pi * hz / rate), scale = 1 / (1 + k / q + k * k);
    b = {(high + middle * k / q + low * k * k) * scale, 2 * (low * k * k - high) * scale,
         (high - middle * k / q + low * k * k) * scale};
    a = {2 * (k * k - 1) * scale, (1 - k / q + k * k) * scale};
  }

  double run(double in, State& state) const {
    const double out = b[0] * in + state[0];
    state = {b[1] * in - a[0] * out + state[1], b[2] * in - a[1] * out};
    return out;
  }

  std::array<double, 3> b{};
  std::array<double, 2> a{};
};

struct LoudnessMeter::State {
  struct Channel {
    KWeightingStage::State shelf{}, high_pass{};
    dsp::TruePeak::History history{};
  };
  struct Bin {
    std::atomic<double> sum{0};
    std::atomic<std::uint32_t> blocks{0};
  };

  // The standard gives coefficients for 48 kHz only. These are the analogue filters that yield them, as worked out by
  // Brecht De Man (2018).
  explicit State(int rate)
      : shelf(1681.97445, 0.70717524, 1, 1.25872093, 1.58486470, rate),
        high_pass(38.1354709, 0.50032704, 0, 0, 1, rate),
        step_frames(static_cast<std::size_t>(rate + 5) / 10) {
    high_pass.b = {1, -2, 1};  // As in the standard, and as other meters keep it at every rate.
  }

  /// At most a quantum, all within one step.
  void measure(std::span<const float> interleaved, int count);
  void finish_step();

  KWeightingStage shelf, high_pass;
  dsp::TruePeak oversampler{4, 6};
  std::array<Channel, most_metered_channels> channels{};
  std::size_t step_frames, frames = 0, steps = 0;
  std::array<double, short_term_steps> sums{};  // Of the squares in each step, the newest first.
  std::array<Bin, loudness_bins> bins{};
  std::atomic<float> momentary{Loudness::silent}, short_term{Loudness::silent}, peak{0};
};

void LoudnessMeter::State::measure(std::span<const float> interleaved, int count) {
  const std::size_t length = interleaved.size() / count;
  dsp::Block peaks;
  float highest = peak.load(std::memory_order_relaxed);
  for (int index = 0; index < count; ++index) {
    Channel& channel = channels[index];
    const std::span samples{dsp::TruePeak::input(channel.history), length};
    for (std::size_t i = 0; i < length; ++i) samples[i] = interleaved[i * count + index];
    dsp::sanitize(samples);
    double sum = 0;
    for (const float sample : samples) {
      const double weighted = high_pass.run(shelf.run(sample, channel.shelf), channel.high_pass);
      sum += weighted * weighted;
    }
    sums[0] += sum * channel_weight(index, count);
    highest = std::max(highest, dsp::measure(samples).peak);
    oversampler.raise(channel.history, peaks);
    dsp::TruePeak::advance(channel.history, length);
  }
  peak.store(std::max(highest, dsp::measure({peaks.data(), length}).peak), std::memory_order_relaxed);
  frames += length;
  if (frames == step_frames) finish_step();
}

void LoudnessMeter::State::finish_step() {
  const auto mean_square = [&](std::size_t over) {
    return std::accumulate(sums.begin(), sums.begin() + over, 0.0) / static_cast<double>(over * step_frames);
  };
  const double block = mean_square(momentary_steps), lufs = lufs_of(block);
  momentary.store(static_cast<float>(lufs), std::memory_order_relaxed);
  short_term.store(static_cast<float>(lufs_of(mean_square(short_term_steps))), std::memory_order_relaxed);
  if (++steps >= momentary_steps && lufs > absolute_gate_lufs) {
    Bin& bin = bins[loudness_bin_of(lufs)];
    bin.sum.store(bin.sum.load(std::memory_order_relaxed) + block, std::memory_order_relaxed);
    bin.blocks.fetch_add(1, std::memory_order_release);
  }
  std::shift_right(sums.begin(), sums.end(), 1);
  sums[0] = 0;
  frames = 0;
}

LoudnessMeter::LoudnessMeter(int rate) : state_(std::make_unique<State>(std::max(rate, 4000))) {}
LoudnessMeter::~LoudnessMeter() = default;

void LoudnessMeter::write(std::span<const float> interleaved, int channels, bool /*may_wait*/) {
  if (channels < 1 || channels > most_metered_channels) return;
  const dsp::FlushDenormals flush;
  while (const std::size_t frames =
             std::min({interleaved.size() / channels, dsp::quantum, state_->step_frames - state_->frames})) {
    state_->measure(interleaved.first(frames * channels), channels);
    interleaved = interleaved.subspan(frames * channels);
  }
}

Loudness LoudnessMeter::read() const {
  const auto lufs_from = [&](std::size_t first) {
    double sum = 0, blocks = 0;
    for (const State::Bin& bin : std::span{state_->bins}.subspan(first)) {
      blocks += bin.blocks.load(std::memory_order_acquire);
      sum += bin.sum.load(std::memory_order_relaxed);
    }
    return lufs_of(blocks > 0 ? sum / blocks : 0);
  };
  return {.lufs = static_cast<float>(lufs_from(loudness_bin_of(lufs_from(0) + relative_gate_lu))),
          .momentary_lufs = state_->momentary.load(std::memory_order_relaxed),
          .short_term_lufs = state_->short_term.load(std::memory_order_relaxed),
          .true_peak_db = 20 * std::log10(state_->peak.load(std::memory_order_relaxed))};
}

}  // namespace knell
