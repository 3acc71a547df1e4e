#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "knell/impact.hpp"
#include "sound/struck/blow.hpp"
#include "sound/struck/modes.hpp"
#include "sound/struck/noise.hpp"

namespace knell {
namespace struck {
namespace {

constexpr float texture_rms = 0.07F;
constexpr float longest_rubbed_ring = 0.12F;  // Seconds. A lasting contact damps what it excites.

/// Filters a loop. The filter first hears the loop's end, so the result's end runs into its start as well.
template <class Filter>
void add_filtered_loop(std::span<const float> loop, Filter filter, std::span<float> out) {
  constexpr auto settling_frames = static_cast<std::size_t>(1.5F * longest_rubbed_ring * full_rate);
  for (const float sample : loop.last(settling_frames)) filter(sample);
  for (std::size_t frame = 0; frame < loop.size(); ++frame) out[frame] += filter(loop[frame]);
}

/// A two-pole resonator that white noise drives to a level in proportion to the mode's amplitude.
auto resonator_for(const Mode& mode) {
  const double radius = std::exp(-nepers_in_60_db / (double{std::min(mode.ring, longest_rubbed_ring)} * full_rate));
  const double radians = 2 * std::numbers::pi * mode.hz / full_rate, feedback = 2 * radius * std::cos(radians);
  const double gain = mode.amplitude * mode.dulling * std::sqrt(1 - radius) * std::sin(radians);
  return [=, last = 0.0, before = 0.0](float input) mutable {
    before = std::exchange(last, gain * input - radius * radius * before + feedback * last);
    return static_cast<float>(last);
  };
}

/// The surface's roughness going by. A rolling body meets it as separate bumps, and a sliding one as a hiss.
std::vector<float> roughness_loop(const Timbre& timbre, Rubbing how, Random& random) {
  std::vector<float> loop(static_cast<std::size_t>(random.uniform(1.5F, 2.5F) * full_rate));
  const float own_grains = how == Rubbing::roll ? 220 : 1800;
  GrainyNoise noise(timbre.grains > 0 ? std::min(timbre.grains, own_grains) : own_grains, full_rate, random.next());
  for (float& sample : loop) sample = noise.next();
  return loop;
}

Samples rubbing_texture(const Timbre& timbre, Rubbing how, Random random) {
  const bool rolls = how == Rubbing::roll;
  const std::vector<float> roughness = roughness_loop(timbre, how, random);
  std::vector<float> tone(roughness.size()), noise(roughness.size());
  for (const Mode& mode : modes_of(timbre, rolls ? 0.1F : 0.7F, 1, full_rate, random)) {
    add_filtered_loop(roughness, resonator_for(mode), tone);
  }
  add_filtered_loop(roughness, NoiseFilter(timbre.noise_hz * (rolls ? 0.15F : 0.8F), full_rate), noise);

  const float noise_share = std::lerp(timbre.noise, 1.0F, rolls ? 0.25F : 0.55F);
  const float energy = std::pow(texture_rms * timbre.level, 2.0F) * static_cast<float>(roughness.size());
  Samples out{.rate = full_rate, .interleaved = std::vector<float>(roughness.size())};
  add_with_energy(tone, energy * (1 - noise_share), out.interleaved);
  add_with_energy(noise, energy * noise_share, out.interleaved);
  // Sparse grains have a tall crest; rounding the few tallest keeps them under full scale.
  for (float& sample : out.interleaved) sample /= std::sqrt(1 + sample * sample);
  return out;
}

}  // namespace
}  // namespace struck

Samples synthesize_rubbing(const Timbre& timbre, Rubbing how, std::uint64_t seed) {
  Timbre rubbed = within_limits(timbre);
  rubbed.beat_hz = 0;  // Damped modes are too wide to beat.
  return struck::rubbing_texture(rubbed, how, Random(seed));
}

}  // namespace knell
