#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

/// Test signals, and measurements of rendered samples.
namespace knell::test {

using Signal = std::vector<float>;
using SignalView = std::span<const float>;

Signal sine(double hz, double seconds, int rate = 48000, double amplitude = 0.5);
Signal white_noise(double seconds, int rate = 48000, float amplitude = 0.5F, std::uint64_t seed = 1);

Signal channel(SignalView interleaved, int index, int channels = 2);
/// The part between two times in seconds, cut to what there is.
SignalView between(SignalView signal, double from, double to, int rate = 48000);

double db(double amplitude);
double rms(SignalView signal);
double rms_db(SignalView signal);
double peak(SignalView signal);
bool all_finite(SignalView signal);
double largest_difference(SignalView a, SignalView b);
/// The time in seconds of the first sample above `threshold`, or -1.
double onset(SignalView signal, double threshold, int rate = 48000);
/// The largest second difference. A sine of amplitude A gives A·(2πf/rate)², and a click gives about its own height.
double largest_kink(SignalView signal);

/// Bins from 0 to half the rate, of the signal padded with zeros to `size`.
std::vector<std::complex<double>> spectrum(SignalView signal, std::size_t size);
/// Energy between two frequencies, in decibels; a unit impulse has 0 dB over the whole band.
double band_energy_db(SignalView signal, double low_hz, double high_hz, int rate = 48000);
/// The power spectrum's centroid.
double centroid_hz(SignalView signal, int rate = 48000);
/// The strongest tone's frequency.
double dominant_hz(SignalView signal, int rate = 48000);

struct ToneFit {
  double amplitude = 0;
  double sinad_db = 0;  ///< The tone over everything else.
};
/// The least-squares fit of one sine.
ToneFit fit_tone(SignalView signal, double hz, int rate = 48000);

/// Seconds to fall 60 dB, from the slope of Schroeder's integral between -5 and -35 dB.
double decay_time(SignalView response, int rate = 48000);
/// One octave of the signal, with no delay.
Signal octave_band(SignalView signal, double centre_hz, int rate = 48000);

}  // namespace knell::test
