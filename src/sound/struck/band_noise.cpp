#include "sound/struck/band_noise.hpp"

#include <bit>

namespace knell::struck {
namespace {

constexpr std::array<float, Roughness::speeds> roughness_seconds{0.001F, 0.004F, 0.016F};
constexpr float jumps_per_decay = 0.6F;  // Which is also the mean and the variance of what they add up to.
constexpr float quietest_noise = 1e-5F;  // Of the score's power: 50 dB down.

/// e^x to 0.3 %, for x between -80 and 80, in a form that compilers vectorise.
float quick_exp(float x) {
  const float power = x * std::numbers::log2e_v<float> + 127;
  const auto whole = static_cast<std::int32_t>(power);
  const float part = power - static_cast<float>(whole);
  return std::bit_cast<float>(whole << 23) * (1 + part * (0.6565F + 0.3435F * part));
}

/// Minus the log of an even draw, by the same means.
float exponential(Random& random) {
  const auto bits = std::bit_cast<std::int32_t>(1 - random.uniform());
  const float part = static_cast<float>(bits & 0x7fffff) * 0x1p-23F;
  return (static_cast<float>(127 - (bits >> 23)) - part * (1.3435F - 0.3435F * part)) * std::numbers::ln2_v<float>;
}

/// The log of each band's power. `knots` holds where each band last was.
Spectrum envelope_at(const Envelope& envelope, float time, std::array<std::size_t, noise_bands>& knots,
                     const NoiseSource& source) {
  Spectrum logs{};
  for (std::size_t band = 0; band < noise_bands; ++band) {
    const float at = time - source.delays[band];  // So that all bands arrive together.
    std::size_t& knot = knots[band];
    while (knot + 2 < Envelope::knots && at > envelope.times[knot + 1]) ++knot;
    const float share = (at - envelope.times[knot]) / (envelope.times[knot + 1] - envelope.times[knot]);
    const float from = envelope.log_power[knot][band], to = envelope.log_power[knot + 1][band];
    logs[band] = share < 0 ? -60 : std::max(from + share * (to - from), -60.0F);
  }
  return logs;
}

}  // namespace

const NoiseSource& NoiseSource::shared() {
  static const NoiseSource source;
  return source;
}

NoiseSource::NoiseSource() {
  Random random(1);
  for (float& value : white) value = random.uniform(-1, 1) * std::numbers::sqrt3_v<float>;
  for (std::size_t band = 0; band < noise_bands; ++band) {
    const double q = std::clamp(band_hz[band] / 300.0, 0.8, 2.0);  // Low bands are wider, so that a thud stays short.
    const double radians = 2 * std::numbers::pi * band_hz[band] / synth_rate, width = std::tan(radians / q / 2);
    filters.feedback1[band] = static_cast<float>(2 * std::cos(radians) / (1 + width));
    filters.feedback2[band] = static_cast<float>((width - 1) / (1 + width));
    // Two such sections, each with a peak gain of 1, pass this share of white noise's power.
    const double passed = width * (1 + 2 * width) / (2 * (1 + width) * (1 + width)), section = width / (1 + width);
    filters.input[band] = static_cast<float>(section * section / std::sqrt(passed));
    delays[band] = static_cast<float>(2 * (0.8 / band_hz[0] - q / band_hz[band]) / std::numbers::pi);
  }
}

RoughWalk::RoughWalk(const Score& score, std::size_t speed)
    : seconds_(roughness_seconds[speed]),
      common_(std::sqrt(score.roughness.common[speed])),
      own_(std::sqrt(1 - score.roughness.common[speed])) {
  for (std::size_t band = 0; band < noise_bands; ++band) {
    const float height = std::clamp((octave_of_band(band) - 2.5F) / 3, 0.0F, 1.0F);
    depths_[band] = std::lerp(score.roughness.low[speed], score.roughness.high[speed], height);
  }
  Random seeds(score.seed + 1 + speed);
  for (Strand& strand : strands_)
    strand = {Random(seeds.next()), jumps_per_decay, seeds.uniform() * 2 * seconds_ / jumps_per_decay};
}

void RoughWalk::advance(float seconds, Spectrum& logs) {
  if (is_still()) return;
  const float passed = seconds / seconds_, kept = 1 / (1 + passed * (1 + passed * (0.5F + passed / 6)));  // e^-passed
  const float to_unit_variance = 1 / std::sqrt(jumps_per_decay);
  std::array<float, noise_bands + 3> walks{};
  for (std::size_t index = own_ > 0 ? 0 : strands_.size() - 1; index < strands_.size(); ++index) {
    auto& [random, value, next_jump] = strands_[index];
    value *= kept;
    for (next_jump -= seconds; next_jump < 0; next_jump += exponential(random) * seconds_ / jumps_per_decay)
      value += exponential(random) * quick_exp(next_jump / seconds_);
    walks[index] = (value - jumps_per_decay) * to_unit_variance;
  }
  const float common = common_ * walks.back(), own = own_;
  const Spectrum depths = depths_;  // A copy cannot overlap `logs`, so the loop is vectorised.
  for (std::size_t band = 0; band < noise_bands; ++band) {
    const float near = 0.76F * walks[band + 1] + 0.46F * (walks[band] + walks[band + 2]);
    logs[band] += depths[band] * (std::min(common + own * near, 3.0F) - depths[band] / 2);
  }
}

void even_out_roughness(Score& score) {
  // The quickest averages out by itself, and so does the next unless it is deep.
  std::array walks{RoughWalk(score, 2), score.roughness.low[1] > 0.7F ? RoughWalk(score, 1) : RoughWalk{}};
  Spectrum smooth{}, rough{};
  std::array<std::size_t, noise_bands> knots{};
  // Finely at first, where a texture changes fastest.
  float step = hop_seconds;
  for (float time = 0; time < score.envelope.times.back(); time += step = 0.002F + 0.015F * time) {
    Spectrum logs = envelope_at(score.envelope, time, knots, NoiseSource::shared());
    for (std::size_t band = 0; band < noise_bands; ++band) smooth[band] += step * quick_exp(logs[band]);
    for (RoughWalk& walk : walks) walk.advance(step, logs);
    for (std::size_t band = 0; band < noise_bands; ++band) rough[band] += step * quick_exp(logs[band]);
  }
  for (std::size_t band = 0; band < noise_bands; ++band) {
    const float lack = std::log(smooth[band] / rough[band]);
    for (Spectrum& knot : score.envelope.log_power) knot[band] += lack;
  }
}

void BandNoise::start(const Score& score, const NoiseSource& source) {
  *this = {};
  source_ = &source;
  silent_power_ = quietest_noise * square(score.level);
  for (std::size_t band = 0; band < noise_bands; ++band) {
    rest_.kept[band] = std::exp(-2 * hop_seconds * score.rest.loss[band]);
    burst_.kept[band] = std::exp(-2 * hop_seconds * score.burst.loss[band]);
  }
  for (std::size_t speed = 0; speed < Roughness::speeds; ++speed) walks_[speed] = {score, speed};
  set_pulse(score, score.pulse);
}

void BandNoise::set_pulse(const Score& score, const Pulse& pulse) {
  for (std::size_t band = 0; band < noise_bands; ++band) {
    rest_.per_blow[band] = score.rest.power[band] * pulse.power_at(band_hz[band]);
    burst_.per_blow[band] = score.burst.power[band] * pulse.noise_power_at(band_hz[band]);
  }
}

void BandNoise::excite(float energy) {
  is_silent_ = false;
  for (Decay* decay : {&rest_, &burst_}) {
    for (std::size_t band = 0; band < noise_bands; ++band) decay->power[band] += energy * decay->per_blow[band];
  }
}

void BandNoise::damp(const Score& score) {
  for (float& kept : rest_.kept) kept = std::pow(kept, score.damping);
}

void BandNoise::wait(float seconds) {
  for (Decay* decay : {&rest_, &burst_}) {
    for (std::size_t band = 0; band < noise_bands; ++band)
      decay->power[band] *= std::pow(decay->kept[band], seconds / hop_seconds);
  }
}

bool BandNoise::advance(const Score& score, float time) {
  if (is_silent_ && time >= score.envelope.times.back()) return false;
  rough_ = burst_.power;
  if (time < score.envelope.times.back()) {
    const Spectrum logs = envelope_at(score.envelope, time, knots_, *source_);
    for (std::size_t band = 0; band < noise_bands; ++band) rough_[band] += quick_exp(logs[band]);
  }
  float rough_sum = 0, rest_sum = 0;
  for (std::size_t band = 0; band < noise_bands; ++band) {
    rough_sum += rough_[band];
    rest_sum += rest_.power[band];
  }
  // Zeros, so that nothing decays into denormal numbers.
  if (rough_sum < 0.01F * silent_power_) burst_.power = {};
  if (rest_sum < 0.01F * silent_power_) rest_.power = {};
  const bool is_rough = !std::ranges::all_of(walks_, &RoughWalk::is_still);
  if (is_rough && (time < score.envelope.times.back() || rough_sum > 0.01F * silent_power_)) {
    Spectrum logs{};
    for (RoughWalk& walk : walks_) walk.advance(hop_seconds, logs);
    for (std::size_t band = 0; band < noise_bands; ++band) rough_[band] *= quick_exp(logs[band]);
  }
  for (std::size_t band = 0; band < noise_bands; ++band) {
    power_[band] = rough_[band] + rest_.power[band];
    rest_.power[band] *= rest_.kept[band];
    burst_.power[band] *= burst_.kept[band];
  }
  is_silent_ = rough_sum + rest_sum <= silent_power_;
  if (is_silent_) power_ = {};
  return !is_silent_;
}

}  // namespace knell::struck
