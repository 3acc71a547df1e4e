#include "support/ears.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>

namespace knell::test {
namespace {

constexpr std::size_t ear_block = 128;

/// Bins about 12 Hz apart.
struct FineSpectrum {
  std::vector<std::complex<double>> bins;
  double step_hz;

  FineSpectrum(SignalView signal, int rate)
      : bins(spectrum(signal, std::bit_ceil(std::max<std::size_t>(signal.size(), rate / 12)))),
        step_hz(rate / 2.0 / static_cast<double>(bins.size() - 1)) {}

  std::size_t bin_from(double hz) const {
    return std::min(bins.size(), static_cast<std::size_t>(std::ceil(hz / step_hz)));
  }
  double mean_power(double low_hz, double high_hz) const {
    double sum = 0;
    for (std::size_t bin = bin_from(low_hz); bin < bin_from(high_hz); ++bin) sum += std::norm(bins[bin]);
    return sum / static_cast<double>(bin_from(high_hz) - bin_from(low_hz));
  }
};

}  // namespace

Vec3 direction_at(double azimuth, double elevation) {
  const auto around = static_cast<float>(azimuth * std::numbers::pi / 180);
  const auto up = static_cast<float>(elevation * std::numbers::pi / 180);
  return {std::cos(up) * std::sin(around), std::sin(up), -std::cos(up) * std::cos(around)};
}

std::vector<Vec3> directions_all_round(int count) {
  std::vector<Vec3> directions(count);
  for (int i = 0; i < count; ++i) {
    directions[i] = direction_at(137.50776 * i, std::asin((2.0 * i + 1) / count - 1) * 180 / std::numbers::pi);
  }
  return directions;
}

EarSignals spatialize(Spatializer& spatializer, SignalView signal, const SourcePath& path, int rate) {
  const std::size_t frames = signal.size() / ear_block * ear_block;
  EarSignals ears{Signal(frames), Signal(frames)};
  for (std::size_t at = 0; at < frames; at += ear_block) {
    const Vec3 position = path(static_cast<double>(at + ear_block) / rate);
    const float spread = length(position) > 0.999F ? 0 : 1 - length(position);
    const SpatialBus bus{0, {&ears.left[at], ear_block}, {&ears.right[at], ear_block}};
    spatializer.add({signal.subspan(at, ear_block), 0, at == 0, normalized(position), spread}, bus);
    spatializer.finish(bus);
  }
  return ears;
}

EarSignals click_from(Spatializer& spatializer, Vec3 position, int rate) {
  Signal click(rate / 50 + ear_block);
  click[0] = 1;
  return spatialize(spatializer, click, [&](double) { return position; }, rate);
}

EarSignals render_ears(Engine& engine, double seconds) {
  Signal mix(2 * static_cast<std::size_t>(seconds * engine.rate()));
  engine.update(0);
  engine.render_offline(mix, 2);
  return {channel(mix, 0), channel(mix, 1)};
}

EarSignals click_from(Engine& engine, Vec3 position) {
  constexpr float height = 0.125F;  // Clear of the limiter.
  Signal click(ear_block);
  click[ear_block / 2] = height;
  engine.play(Sound::from_samples({1, engine.rate(), click}), {.position = position});
  EarSignals ears = render_ears(engine, 0.04);
  for (Signal* ear : {&ears.left, &ears.right}) {
    for (float& sample : *ear) sample /= height;
  }
  return ears;
}

double loudness_db(Engine& engine) {
  constexpr int count = 50;
  double power = 0;
  for (const Vec3 direction : directions_all_round(count)) {
    power += power_gain(click_from(engine, direction), 400, 4000, engine.rate()) / count;
  }
  return db(std::sqrt(power));
}

double interaural_delay(const EarSignals& ears, int rate) {
  const FineSpectrum left{ears.left, rate}, right{ears.right, rate};
  const std::size_t first = left.bin_from(200);
  std::vector<std::complex<double>> phases;
  for (std::size_t bin = first; bin < left.bin_from(1500); ++bin) {
    phases.push_back(std::polar(1.0, std::arg(left.bins[bin] * std::conj(right.bins[bin]))));
  }
  const auto match = [&](double lag) {
    const double angle = 2 * std::numbers::pi * left.step_hz * lag;
    const std::complex<double> turn = std::polar(1.0, angle);
    std::complex<double> phasor = std::polar(1.0, angle * static_cast<double>(first)), sum = 0;
    for (const auto phase : phases) {
      sum += phase * phasor;
      phasor *= turn;
    }
    return sum.real();
  };
  double best = 0;
  for (const auto& [step, reach] : {std::pair{50e-6, 30}, {5e-6, 10}, {0.5e-6, 10}}) {
    std::vector<double> matches;
    for (int i = -reach; i <= reach; ++i) matches.push_back(match(best + i * step));
    best += step * static_cast<double>(std::ranges::max_element(matches) - matches.begin() - reach);
  }
  return best;
}

std::vector<double> third_octaves_db(SignalView response, int rate) {
  const FineSpectrum fine{response, rate};
  std::vector<double> levels;
  for (int band = -7; band <= 11; ++band) {
    const auto edge = [&](double side) { return 1000 * std::exp2((band + side) / 3); };
    levels.push_back(db(std::sqrt(fine.mean_power(edge(-0.5), edge(0.5)))));
  }
  return levels;
}

double power_gain(const EarSignals& ears, double low_hz, double high_hz, int rate) {
  return FineSpectrum{ears.left, rate}.mean_power(low_hz, high_hz) +
         FineSpectrum{ears.right, rate}.mean_power(low_hz, high_hz);
}

}  // namespace knell::test
