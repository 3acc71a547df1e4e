#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "dsp/denormals.hpp"
#include "knell/impact.hpp"
#include "sound/struck/blow.hpp"
#include "sound/struck/modes.hpp"
#include "sound/struck/noise.hpp"
#include "sound/struck/struck_kernels.hpp"

namespace knell {
namespace struck {
namespace {

constexpr float texture_rms = 0.07F;
constexpr float longest_rubbed_ring = 0.12F;  // Seconds. A lasting contact damps what it excites.

/// The modes and the noise filter that roughness drives, each at its share of the energy. It works in place, a block at
/// a time, because fresh memory for a second loop would take longer to get than the filtering does.
class RubbedBody {
 public:
  /// The two shares add up to `power_gain` times the power of white noise that goes in.
  RubbedBody(const Timbre& timbre, Rubbing how, float power_gain, Random& random)
      : filter_(noise_filter(timbre.noise_hz * (how == Rubbing::roll ? 0.15F : 0.8F), full_rate)) {
    std::vector<Mode> modes = modes_of(timbre, how == Rubbing::roll ? 0.1F : 0.7F, 1, full_rate, random);
    modes_.reserve(modes.size());
    for (Mode& mode : modes) {
      mode.ring = std::min(mode.ring, longest_rubbed_ring);
      modes_.push_back(resonator_of(mode, full_rate));
    }
    const float noise_share = std::lerp(timbre.noise, 1.0F, how == Rubbing::roll ? 0.25F : 0.55F);
    Block noise{1}, tone{};  // Their responses to an impulse.
    split(noise, tone);
    tone_gain_ = gain_for_energy(tone, power_gain * (1 - noise_share));
    noise_gain_ = gain_for_energy(noise, power_gain * noise_share);
  }

  void filter(std::span<float> roughness) {
    while (!roughness.empty()) {
      const std::span block = roughness.first(std::min(roughness.size(), block_frames));
      Block tone{};
      split(block, tone);
      struck_kernels::scale(noise_gain_, block);
      struck_kernels::add_scaled(std::span(tone).first(block.size()), tone_gain_, block);
      roughness = roughness.subspan(block.size());
    }
  }

 private:
  static constexpr std::size_t block_frames = 16 * dsp::quantum;  // Holds all but 1 % of an impulse response's energy.
  using Block = std::array<float, block_frames>;

  void split(std::span<float> noise, std::span<float> tone) {
    for (struck_kernels::Resonator& mode : modes_) struck_kernels::add_resonance(mode, noise, tone);
    struck_kernels::band_pass(filter_, noise);
  }

  std::vector<struck_kernels::Resonator> modes_;
  struck_kernels::BandPass filter_;
  float tone_gain_ = 0, noise_gain_ = 0;
};

/// The surface's roughness going by. A rolling body meets it as separate bumps, and a sliding one as a hiss.
std::vector<float> roughness_loop(const Timbre& timbre, Rubbing how, Random& random) {
  const auto frames = static_cast<std::size_t>(random.uniform(1.5F, 2.5F) * full_rate);
  const float own_grains = how == Rubbing::roll ? 220 : 1800;
  const float grains = timbre.grains > 0 ? std::min(timbre.grains, own_grains) : own_grains;
  return grainy_noise(struck_kernels::whole_quanta(frames), grains, 1, full_rate, random.next());
}

Samples rubbing_texture(const Timbre& timbre, Rubbing how, Random random) {
  constexpr auto settling_frames = static_cast<std::size_t>(1.5F * longest_rubbed_ring * full_rate);
  const dsp::FlushDenormals flush;
  std::vector<float> loop = roughness_loop(timbre, how, random);
  const float gain = gain_for_energy(loop, static_cast<float>(loop.size())) * texture_rms * timbre.level;
  RubbedBody body(timbre, how, gain * gain, random);
  // It first hears the loop's end, so that the result's end runs into its start as well.
  const std::span end = std::span(loop).last(struck_kernels::whole_quanta(settling_frames));
  std::vector<float> unheard(end.begin(), end.end());
  body.filter(unheard);
  body.filter(loop);
  struck_kernels::round_peaks(loop);  // Sparse grains have a tall crest.
  return {.rate = full_rate, .interleaved = std::move(loop)};
}

}  // namespace
}  // namespace struck

Samples synthesize_rubbing(const Timbre& timbre, Rubbing how, std::uint64_t seed) {
  Timbre rubbed = within_limits(timbre);
  rubbed.beat_hz = 0;  // Damped modes are too wide to beat.
  return struck::rubbing_texture(rubbed, how, Random(seed));
}

}  // namespace knell
