#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <span>

#include "dsp/block.hpp"
#include "knell/random.hpp"

/// The vector loops of impacts, footsteps and textures. Every span is a whole number of quanta long.
namespace knell::struck_kernels {

constexpr std::size_t whole_quanta(std::size_t frames) { return dsp::next_multiple(frames, dsp::quantum); }

/// Adds the imaginary part of `phasor` · `turn`^n to each sample n.
void add_phasor(std::complex<double> phasor, std::complex<double> turn, std::span<float> out);

/// A mode whose response to an impulse is the imaginary part of `gain` · `turn`^n.
struct Resonator {
  float gain = 0;
  std::complex<double> turn{}, state{};
};
/// Adds what `in` excites.
void add_resonance(Resonator& resonator, std::span<const float> in, std::span<float> out);

/// An envelope of grains: bursts of uneven height that start with this chance at each sample, and at the first. With no
/// chance it stays at 1. It writes up to `dsp::overrun` values past the end.
void fill_grains(float chance, Random& random, std::span<float> out);
/// Multiplies by white noise that starts at full scale and keeps this share of its level at each sample.
void apply_noise(std::uint32_t seed, float kept, std::span<float> samples);

/// Two one-pole low-passes and a one-pole high-pass.
struct BandPass {
  float low_pass_pole = 0, high_pass_pole = 0;
  std::array<float, 3> states{};
};
void band_pass(BandPass& filter, std::span<float> samples);

/// The sum of the products, over the length of `first`.
float dot(std::span<const float> first, std::span<const float> second);
/// Adds to the start of `to`.
void add_scaled(std::span<const float> from, float gain, std::span<float> to);
void scale(float gain, std::span<float> samples);
/// x / sqrt(1 + x²), which stays within full scale and leaves what is well below it alone.
void round_peaks(std::span<float> samples);

}  // namespace knell::struck_kernels
