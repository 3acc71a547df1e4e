#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>

#include "knell/random.hpp"

// Plain data that says what a `Synth` plays. A loss is in nepers of amplitude a second.

namespace knell::struck {

inline constexpr int synth_rate = 48000;
inline constexpr float highest_mode_hz = 18000;
inline constexpr float nepers_in_60_db = 6.9077553F;
inline constexpr float pi = std::numbers::pi_v<float>;

constexpr float square(float value) { return value * value; }

/// About normal, and never beyond 3.
inline float bell_curve(Random& random) { return 2 * (random.uniform() + random.uniform() + random.uniform()) - 3; }
/// Even in octaves.
inline float log_uniform(Random& random, float low, float high) { return low * std::pow(high / low, random.uniform()); }

/// A list that never allocates. What does not fit is left off.
template <class Item, std::size_t Capacity>
class FixedList {
 public:
  void add(const Item& item) {
    if (size_ < Capacity) items_[size_++] = item;
  }
  void shrink(std::size_t size) { size_ = std::min(size_, size); }
  std::size_t size() const { return size_; }
  Item* begin() { return items_.data(); }
  Item* end() { return begin() + size_; }
  const Item* begin() const { return items_.data(); }
  const Item* end() const { return begin() + size_; }
  const Item& operator[](std::size_t index) const { return items_[index]; }

 private:
  std::array<Item, Capacity> items_{};
  std::size_t size_ = 0;
};

/// Noise is made in half octaves from 64 Hz to 11.5 kHz.
inline constexpr std::size_t noise_bands = 16;
using Spectrum = std::array<float, noise_bands>;
/// Octaves above 90 Hz.
constexpr float octave_of_band(std::size_t band) { return static_cast<float>(band) / 2 - 0.5F; }
inline constexpr Spectrum band_hz = [] {
  Spectrum centres{45 * std::numbers::sqrt2_v<float>};
  for (std::size_t band = 1; band < noise_bands; ++band)
    centres[band] = centres[band - 1] * std::numbers::sqrt2_v<float>;
  return centres;
}();
inline std::size_t band_of(float hz) {
  return static_cast<std::size_t>(std::clamp(2 * std::log2(hz / 90) + 1.5F, 0.0F, noise_bands - 1.0F));
}

/// One decaying sine.
struct Mode {
  float hz = 0, loss = 0;
  float gain = 0;  ///< Its amplitude after an instant blow of 1.
};

/// Noise that a blow sets off.
struct DecayingNoise {
  Spectrum power{};  ///< Just after an instant blow of 1.
  Spectrum loss{};
};

/// The force of a contact over time, as the two one-pole low-passes that make it from an impulse.
struct Pulse {
  float corner_hz = 1000;  ///< Set by how long the contact lasts.
  float edge_hz = 8000;    ///< Set by how sharply it begins.
  float noise_hz = 1e6F;   ///< Where it dulls the contact's own noise, which only a slow rub does.

  float noise_power_at(float hz) const { return 1 / (1 + square(hz / noise_hz)); }
  float power_at(float hz) const { return 1 / ((1 + square(hz / corner_hz)) * (1 + square(hz / edge_hz))); }

  friend bool operator==(const Pulse&, const Pulse&) = default;
};

struct Blow {
  float time = 0, gain = 1;
};

/// Each band's noise power over time, which runs straight in decibels between knots.
struct Envelope {
  static constexpr std::size_t knots = 11;
  std::array<float, knots> times{};  ///< All 0 for no envelope.
  std::array<Spectrum, knots> log_power{};
};

/// Sudden rises in the noise's level, which die away in 1, 4 and 16 ms.
struct Roughness {
  static constexpr std::size_t speeds = 3;
  /// By speed: the standard deviation of the log of power at 500 Hz and at 4 kHz, and the share of its variance that
  /// all bands have in common.
  std::array<float, speeds> low{}, high{}, common{};
};

/// Damped sines that stand out from the noise around them.
struct Grains {
  static constexpr std::array decay_seconds{0.15e-3F, 0.4e-3F, 1e-3F, 2.5e-3F, 6e-3F};
  std::array<float, decay_seconds.size()> per_second{};
  float exponent = 1;  ///< Of the Pareto law of their energies.
  float bubbles = 0;   ///< The share that are bubbles.
};

/// Pieces that fly apart, land and bounce, each ringing at its own size.
struct Debris {
  float hits = 0;  ///< How many in all.
  float seconds = 0;
  float gain = 0;
  float lowest_hz = 0, highest_hz = 0;  ///< Of a piece's first mode.
  float least_loss_factor = 0, most_loss_factor = 0;
  int modes = 1;
  float rise = 0;  ///< The share by which a bubble's pitch rises in a neper of its decay.
};

struct Score {
  static constexpr std::size_t most_modes = 144;

  /// Those that die soonest should come last.
  FixedList<Mode, most_modes> modes{};
  DecayingNoise rest{};   ///< The modes that are too dense to tell apart.
  DecayingNoise burst{};  ///< The contact's own noise.
  Pulse pulse{};
  FixedList<Blow, 12> blows{};  ///< In order.
  /// From this time on the body lies on the ground, and its modes' losses are `damping` times as great.
  float damped_from = 0, damping = 1;

  Envelope envelope{};
  Roughness roughness{};  ///< Of the envelope's noise and the burst.
  Grains grains{};
  Debris debris{};

  bool is_rubbed = false;  ///< It has no end, and `Synth::rub()` drives it.
  std::uint64_t seed = 0;
  float level = 0;  ///< About its highest RMS amplitude.
};

}  // namespace knell::struck
