#include "support/measure.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <unsupported/Eigen/FFT>

#include "knell/random.hpp"

namespace knell::test {
namespace {

constexpr double turn = 2 * std::numbers::pi;

std::size_t padded_size(SignalView signal) { return std::bit_ceil(std::max<std::size_t>(signal.size(), 4096)); }

double bin_hz(double bin, std::size_t size, int rate) { return bin * rate / static_cast<double>(size); }

}  // namespace

Signal sine(double hz, double seconds, int rate, double amplitude) {
  Signal signal(static_cast<std::size_t>(std::llround(seconds * rate)));
  for (std::size_t i = 0; i < signal.size(); ++i)
    signal[i] = static_cast<float>(amplitude * std::sin(turn * hz * static_cast<double>(i) / rate));
  return signal;
}

Signal white_noise(double seconds, int rate, float amplitude, std::uint64_t seed) {
  Random random{seed};
  Signal signal(static_cast<std::size_t>(std::llround(seconds * rate)));
  for (float& sample : signal) sample = random.uniform(-amplitude, amplitude);
  return signal;
}

Signal channel(SignalView interleaved, int index, int channels) {
  Signal signal(interleaved.size() / channels);
  for (std::size_t i = 0; i < signal.size(); ++i) signal[i] = interleaved[i * channels + index];
  return signal;
}

SignalView between(SignalView signal, double from, double to, int rate) {
  const auto frame = [&](double seconds) {
    return std::min(static_cast<std::size_t>(std::llround(std::max(seconds, 0.0) * rate)), signal.size());
  };
  return signal.subspan(frame(from), frame(to) - frame(from));
}

double db(double amplitude) { return 20 * std::log10(std::max(amplitude, 1e-15)); }

double rms(SignalView signal) {
  double energy = 0;
  for (const double sample : signal) energy += sample * sample;
  return signal.empty() ? 0 : std::sqrt(energy / static_cast<double>(signal.size()));
}

double rms_db(SignalView signal) { return db(rms(signal)); }

double peak(SignalView signal) {
  float highest = 0;
  for (const float sample : signal) highest = std::max(highest, std::abs(sample));
  return highest;
}

bool all_finite(SignalView signal) {
  return std::ranges::all_of(signal, [](float sample) { return std::isfinite(sample); });
}

double largest_difference(SignalView a, SignalView b) {
  if (a.size() != b.size() || !all_finite(a) || !all_finite(b)) return HUGE_VAL;
  float largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) largest = std::max(largest, std::abs(a[i] - b[i]));
  return largest;
}

double onset(SignalView signal, double threshold, int rate) {
  const auto first = std::ranges::find_if(signal, [&](float sample) { return std::abs(sample) > threshold; });
  return first == signal.end() ? -1 : static_cast<double>(first - signal.begin()) / rate;
}

double largest_kink(SignalView signal) {
  if (!all_finite(signal)) return HUGE_VAL;
  double largest = 0;
  for (std::size_t i = 2; i < signal.size(); ++i)
    largest = std::max(largest, std::abs(signal[i] - 2.0 * signal[i - 1] + signal[i - 2]));
  return largest;
}

std::vector<std::complex<double>> spectrum(SignalView signal, std::size_t size) {
  std::vector<double> padded(signal.begin(), signal.end());
  padded.resize(size);
  Eigen::FFT<double> fft;
  fft.SetFlag(Eigen::FFT<double>::HalfSpectrum);
  std::vector<std::complex<double>> bins;
  fft.fwd(bins, padded);
  return bins;
}

double band_energy_db(SignalView signal, double low_hz, double high_hz, int rate) {
  const std::size_t size = padded_size(signal);
  double energy = 0;
  double bin = 0;
  for (const auto value : spectrum(signal, size)) {
    const double hz = bin_hz(bin++, size, rate);
    if (hz >= low_hz && hz < high_hz) energy += std::norm(value);
  }
  return db(std::sqrt(2 * energy / static_cast<double>(size)));
}

double centroid_hz(SignalView signal, int rate) {
  const std::size_t size = padded_size(signal);
  double power = 0, moment = 0, bin = 0;
  for (const auto value : spectrum(signal, size)) {
    power += std::norm(value);
    moment += std::norm(value) * bin_hz(bin++, size, rate);
  }
  return power > 0 ? moment / power : 0;
}

double dominant_hz(SignalView signal, int rate) {
  Signal windowed(signal.begin(), signal.end());
  for (std::size_t i = 0; i < windowed.size(); ++i)
    windowed[i] *= static_cast<float>(1 - std::cos(turn * static_cast<double>(i) / static_cast<double>(signal.size())));
  const std::size_t size = 4 * padded_size(signal);
  const auto bins = spectrum(windowed, size);
  const auto top =
      std::max_element(bins.begin() + 1, bins.end() - 1, [](auto a, auto b) { return std::norm(a) < std::norm(b); });
  const double below = db(std::abs(top[-1])), at = db(std::abs(*top)), above = db(std::abs(top[1]));
  const double vertex = 0.5 * (below - above) / (below - 2 * at + above);
  return bin_hz(static_cast<double>(top - bins.begin()) + vertex, size, rate);
}

ToneFit fit_tone(SignalView signal, double hz, int rate) {
  const auto phase = [&](std::size_t i) { return turn * hz * static_cast<double>(i) / rate; };
  double ss = 0, cc = 0, sc = 0, xs = 0, xc = 0;
  for (std::size_t i = 0; i < signal.size(); ++i) {
    const double s = std::sin(phase(i)), c = std::cos(phase(i));
    ss += s * s;
    cc += c * c;
    sc += s * c;
    xs += signal[i] * s;
    xc += signal[i] * c;
  }
  const double a = (xs * cc - xc * sc) / (ss * cc - sc * sc), b = (xc * ss - xs * sc) / (ss * cc - sc * sc);
  double rest = 0;
  for (std::size_t i = 0; i < signal.size(); ++i)
    rest += std::pow(signal[i] - a * std::sin(phase(i)) - b * std::cos(phase(i)), 2);
  const double amplitude = std::hypot(a, b);
  return {amplitude, db(amplitude / std::sqrt(2 * rest / static_cast<double>(signal.size())))};
}

double decay_time(SignalView response, int rate) {
  std::vector<double> remaining(response.size() + 1);
  for (std::size_t i = response.size(); i-- > 0;) remaining[i] = remaining[i + 1] + double{response[i]} * response[i];
  double count = 0, sum_t = 0, sum_level = 0, sum_tt = 0, sum_t_level = 0;
  for (std::size_t i = 0; i < response.size(); ++i) {
    const double level = db(std::sqrt(remaining[i] / remaining[0])), t = static_cast<double>(i) / rate;
    if (level > -5) continue;
    if (level < -35) break;
    count += 1;
    sum_t += t;
    sum_level += level;
    sum_tt += t * t;
    sum_t_level += t * level;
  }
  return -60 * (count * sum_tt - sum_t * sum_t) / (count * sum_t_level - sum_t * sum_level);
}

Signal octave_band(SignalView signal, double centre_hz, int rate) {
  const std::size_t size = 2 * padded_size(signal);
  auto bins = spectrum(signal, size);
  // The magnitude of a sixth-order Butterworth band-pass.
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    const double ratio = std::max(bin_hz(static_cast<double>(bin), size, rate), 1e-3) / centre_hz;
    bins[bin] /= std::sqrt(1 + std::pow((ratio - 1 / ratio) * std::numbers::sqrt2, 6));
  }
  Eigen::FFT<double> fft;
  fft.SetFlag(Eigen::FFT<double>::HalfSpectrum);
  std::vector<double> filtered;
  fft.inv(filtered, bins);
  Signal band(signal.size());
  for (std::size_t i = 0; i < band.size(); ++i) band[i] = static_cast<float>(filtered[i]);
  return band;
}

}  // namespace knell::test
