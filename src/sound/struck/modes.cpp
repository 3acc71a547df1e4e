#include "sound/struck/modes.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace knell::struck {
namespace {

constexpr float highest_mode_share = 0.45F;  // Of the rate.
constexpr float seed_detune = 0.028F;
constexpr float twin_share = 0.6F;  // Unequal twins beat without ever cancelling.
constexpr float bubble_spread_seconds = 0.16F;
constexpr float rings_rendered = 1.25F;  // A mode is left off once it has fallen 75 dB.

/// What a mode's phasor is multiplied by in one sample.
std::complex<double> turn_per_sample(const Mode& mode, int rate) {
  return std::polar(std::exp(-nepers_in_60_db / (double{mode.ring} * rate)), 2 * std::numbers::pi * mode.hz / rate);
}

/// A bubble's pitch rises as it nears the surface (van den Doel, 2005). It starts at a zero, so that it does not click.
void add_rising_mode(const Mode& mode, int rate, std::span<float> out) {
  const double radians = 2 * std::numbers::pi * mode.hz / rate;
  const std::complex<double> bend = std::polar(1.0, radians * mode.rise / (double{mode.ring} * rate));
  std::complex<double> turn = turn_per_sample(mode, rate), phasor = mode.amplitude * mode.dulling;
  for (float& sample : out) {
    sample += static_cast<float>(phasor.imag());
    phasor *= turn;
    turn *= bend;
  }
}

}  // namespace

std::vector<Mode> modes_of(const Timbre& timbre, float strength, float size, int rate, Random& random) {
  // A struck mode starts near rest, going one way or the other according to where it was hit. The lowest
  // all go one way: in a short sound they would otherwise cancel.
  const auto random_phase = [&](float ratio) {
    const float way = random.chance(0.5F) && ratio > 2 ? std::numbers::pi_v<float> : 0;
    return way + random.uniform(-0.5F, 0.5F);
  };
  std::vector<Mode> modes;
  for (const float ratio : timbre.mode_ratios) {
    Mode mode{.hz = timbre.base_hz * ratio / size * random.uniform(1 - seed_detune, 1 + seed_detune),
              .ring = std::min(timbre.ring * std::sqrt(size) / std::pow(ratio, timbre.damping), 10.0F),
              .amplitude = std::pow(ratio, -timbre.tilt) * random.uniform(0.75F, 1),
              .dulling = 1 / std::hypot(1.0F, ratio / corner_ratio(strength)),
              .phase = random_phase(ratio),
              .delay = timbre.bubbles * bubble_spread_seconds * random.uniform(),
              .rise = timbre.bubbles * random.uniform(0.4F, 0.9F)};
    modes.push_back(mode);
    if (timbre.beat_hz == 0) continue;
    mode.hz += timbre.beat_hz * std::sqrt(ratio) / size * random.uniform(0.6F, 1.4F);
    mode.amplitude *= twin_share;
    mode.phase += random.uniform(-1, 1);  // Twins are struck together, and only then drift apart.
    modes.push_back(mode);
  }
  std::erase_if(modes, [&](const Mode& mode) {
    return mode.hz * (1 + mode.rise * rings_rendered) > highest_mode_share * static_cast<float>(rate);
  });
  return modes;
}

float energy_of(const Mode& mode, int rate) {
  const float amplitude = mode.amplitude * mode.dulling;
  return amplitude * amplitude * mode.ring * static_cast<float>(rate) / (4 * nepers_in_60_db);
}

void add_mode(const Mode& mode, int rate, std::span<float> out) {
  const auto frames_in = [&](float seconds) {
    return std::min(static_cast<std::size_t>(seconds * static_cast<float>(rate)), out.size());
  };
  if (mode.rise > 0) {
    out = out.subspan(frames_in(mode.delay));
    add_rising_mode(mode, rate, out.first(frames_in(mode.ring * rings_rendered)));
  } else {
    struck_kernels::add_phasor(std::polar<double>(mode.amplitude * mode.dulling, mode.phase),
                               turn_per_sample(mode, rate),
                               out.first(struck_kernels::whole_quanta(frames_in(mode.ring * rings_rendered))));
  }
}

struck_kernels::Resonator resonator_of(const Mode& mode, int rate) {
  const std::complex<double> turn = turn_per_sample(mode, rate);
  return {static_cast<float>(mode.amplitude * mode.dulling * std::sqrt(1 - std::abs(turn))), turn};
}

}  // namespace knell::struck
