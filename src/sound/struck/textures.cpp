#include "sound/struck/textures.hpp"

#include <numeric>

namespace knell::struck {
namespace textures {

// Measured from recordings; docs/materials.md has the method and THIRD_PARTY_NOTICES.md the credits.

const Texture carpet{.usual = {{5.5F, 1.2F, 1.4F, 1.3F, -2.6F, -3.1F, -3.5F, -2.8F},
                               {-5.7F, -5.1F, -5.1F, -4.9F, -4.3F, -3.7F, -4.6F, -3.4F, -4.8F},
                               {-0.8F, 0.7F, 0.1F, 0.4F, -0.8F, 0.4F, 0.8F, -1.3F, 0.6F}},
                     .style = {{1.7F, 0.3F, -0.2F, -0.4F, -0.4F, -0.5F, -0.5F, 0.2F},
                               {0.4F, 0.8F, 0.9F, 0.8F, 0.5F, 0.5F, 0.6F, 0.4F, 0.3F},
                               {0.2F, 0, -0.2F, 0.4F, -0.3F, -0.1F, 0.5F, -0.5F, 0}},
                     .roughness = {{0, 0.49F, 1.32F}, {0, 0, 0}, {0, 0, 0}},
                     .grains = {{377, 0, 0, 0, 0}, 1.17F}};
const Texture dirt{.usual = {{1.6F, 0.6F, 0.8F, -0.1F, -0.1F, -1.1F, -1.7F, -3.1F},
                             {-6, -6, -4.5F, -4.1F, -2.8F, -3.1F, -3.2F, -2.9F, -3.1F},
                             {-0.9F, 1, -0.2F, -0.4F, 0.5F, -0.1F, -2.2F, 1, 1.2F}},
                   .style = {{-1, -1.6F, -0.8F, 0.5F, 1.3F, 1.2F, 0.5F, 0.6F},
                             {0.2F, 0.8F, 0.9F, 0.1F, 0.3F, 0.7F, 0.6F, 0.3F, -0.1F},
                             {0.5F, -0.8F, 0.3F, -0.5F, 0.6F, -0.1F, 0.3F, 0.4F, -0.7F}},
                   .roughness = {{0.44F, 0.72F, 1.39F}, {0.33F, 0.23F, 0.55F}, {1, 0.85F, 0.96F}},
                   .grains = {{35, 0, 0, 1, 1}, 1.41F}};
const Texture grass{.usual = {{1.6F, -1.1F, 0.2F, -0.1F, -0.4F, -0.4F, -0.2F, -0.3F},
                              {-5.6F, -4.1F, -3.5F, -3.7F, -3.4F, -3.1F, -2.9F, -2.7F, -3.4F},
                              {-0.2F, 0, 0.3F, 0.2F, 0.2F, -0.4F, -1.1F, 0.4F, 0.7F}},
                    .style = {{-0.9F, -1.3F, -1.1F, -0.3F, 0.6F, 1.1F, 2, 2.5F},
                              {0.7F, 0.8F, 1.2F, 1.1F, 0.9F, 0.6F, 0.2F, 0.1F, 0.1F},
                              {0.1F, -0.3F, 0.2F, 0.3F, -0.1F, -0.2F, 1.3F, -0.3F, -1.1F}},
                    .roughness = {{0.19F, 0.41F, 0.93F}, {0.57F, 0, 0.51F}, {0.86F, 0, 0.69F}},
                    .grains = {{0, 0, 0, 0, 5}, 1.43F}};
const Texture gravel{.usual = {{-4.7F, 0.2F, 1.3F, 0.9F, 2.5F, -0.5F, -0.7F, -0.2F},
                               {-4.8F, -4.5F, -3.9F, -3.5F, -2.5F, -2.8F, -2.8F, -3.0F, -3.2F},
                               {-0.7F, 0.1F, 0.6F, 0.2F, 0.8F, -1, 0.5F, -0.1F, -0.3F}},
                     .style = {{-1.3F, 0.6F, 1.4F, 1.5F, -0.1F, -1.1F, -1, 0.3F},
                               {0, 0.1F, -0.2F, -0.2F, -0.3F, -0.2F, 0, 0.2F, 0.9F},
                               {0.5F, 0, -0.4F, -0.2F, 0, 0.2F, -0.5F, -0.1F, 0.6F}},
                     .roughness = {{0, 0.75F, 0.71F}, {0, 0, 0.83F}, {0, 1, 0.86F}},
                     .grains = {{80, 52, 24, 3, 8}, 0.9F}};
const Texture snow{.usual = {{2.7F, 2.9F, 2.3F, 0.5F, -2.3F, -2.9F, -3.1F, -2.9F},
                             {-5.1F, -4.6F, -4, -3.8F, -3.2F, -3.3F, -3.3F, -3.3F, -4.3F},
                             {-0.9F, 0.2F, 0.7F, -0.4F, 0.5F, -0.1F, 0.6F, 0.3F, -0.9F}},
                   .style = {{-0.1F, -0.2F, -0.3F, -0.2F, -0.1F, 0.2F, 0.7F, 1.1F},
                             {0.3F, 0.6F, 0.6F, 0.4F, 0.3F, 0.2F, 0.4F, 0.1F, 0.1F},
                             {0, -0.1F, 0.1F, 0.2F, 0, -0.2F, 0.6F, -0.2F, -0.4F}},
                   .roughness = {{0.93F, 1.27F, 0}, {0, 0, 0}, {1, 1, 0}},
                   .grains = {{356, 45, 47, 9, 6}, 0.97F}};
const Texture water{.usual = {{-0.5F, 0.1F, 0.6F, -1, 0, 0.2F, 0.6F, -0.4F},
                              {-4.4F, -4.4F, -3.6F, -3.5F, -2.9F, -2.7F, -2.8F, -3.6F, -4.7F},
                              {-1, 0.8F, 0.2F, 0, 0, 0, -0.2F, -0.2F, 0.4F}},
                    .style = {{-0.2F, 0.7F, 1.1F, 1, 0.2F, -0.9F, -1.9F, -2},
                              {0.5F, 1.2F, 1.1F, 0.9F, 0.5F, 0, -0.1F, 0.1F, -0.6F},
                              {0.4F, -0.3F, -0.1F, 0.2F, 0, -0.2F, 0, 0, 0}},
                    .roughness = {{0.35F, 0.39F, 0.97F}, {0, 0, 0.97F}, {0.6F, 1, 0.78F}},
                    .grains = {{57, 57, 67, 40, 15}, 1.13F, 1}};
const Texture scuffs{.usual = {{-2.5F, -0.6F, 0.6F, 0.4F, 0, -0.2F, -0.7F, -1.6F},
                               {-7.4F, -6.4F, -6.4F, -4.7F, -3.9F, -3.7F, -3.2F, -3.4F, -3.7F},
                               {-2.8F, 1.5F, 1.3F, -0.7F, 1.8F, -1.1F, -3.7F, 1, 2.6F}},
                     .style = {{-0.6F, -0.8F, -0.5F, -0.1F, 0.5F, 0.6F, 0.9F, 1.4F},
                               {0.7F, 0.9F, 1.1F, 1.1F, 1.1F, 1.1F, 0.8F, 0.6F, 0.2F},
                               {0.4F, -0.3F, -0.1F, 0.3F, 0.2F, -0.5F, 0.6F, 0.1F, -0.7F}},
                     .roughness = {{0, 0, 1.67F}, {0.64F, 0.53F, 1.3F}, {0.96F, 1, 0.91F}},
                     .grains = {{30, 10, 0, 0, 0}, 1}};
const Texture tearing{.usual = {{0.3F, 1.4F, 0.5F, 0.1F, -0.5F, -0.6F, -1.2F, -3.1F},
                                {-4.6F, -4, -3.7F, -3.5F, -3.2F, -2.7F, -2.7F, -2, -2.6F},
                                {-1.2F, 0.3F, 0.9F, 0.4F, 0.5F, -0.9F, 0.3F, 0.1F, -0.3F}},
                      .style = {{0.6F, 0.3F, -0.2F, -0.3F, -0.3F, -0.1F, 0, 0.1F},
                                {0.1F, 0.1F, 0.4F, 0.4F, 0.3F, 0.4F, 0.2F, 0.3F, -0.3F},
                                {0.2F, -0.2F, 0, 0.4F, 0.2F, -0.6F, -0.1F, 0.8F, -0.7F}},
                      .roughness = {{0, 0.45F, 0.86F}, {0, 0, 1.03F}, {0, 1, 0.67F}},
                      .grains = {{70, 16, 60, 23, 10}, 1.03F}};

// Estimated from the nearest of those and, for shattering, from the octave levels and lengths of recordings.

const Texture sand{.usual = {{1.4F, 0.4F, 0, 0, 0.3F, 0.2F, -0.3F, -1.4F},
                             {-4.9F, -4.3F, -3.8F, -3.6F, -3.2F, -3.1F, -3.1F, -3.1F, -3.3F},
                             {0.2F, 0.5F, -0.7F, -0.2F, 0.3F, -0.1F, -1.2F, 0.6F, 0.6F}},
                   .roughness = {{0.2F, 0.3F, 0.7F}, {0.3F, 0.2F, 0.4F}, {0.5F, 0.5F, 0.9F}},
                   .grains = {{60, 0, 0, 0, 0}, 1.6F}};
const Texture mud{.usual = {{1.8F, 1.8F, 1.4F, 0.6F, 0, -0.8F, -1.8F, -3.2F},
                            {-4.9F, -4.6F, -4, -3.6F, -2.9F, -2.5F, -2.6F, -3, -3.6F},
                            {0.9F, 0.2F, -1.1F, -0.2F, 0, 0.2F, -1, 0, 1}},
                  .roughness = {{0.6F, 0.9F, 1.2F}, {0.7F, 0.8F, 1.2F}, {0.8F, 1, 0.7F}},
                  .grains = {{120, 50, 30, 10, 0}, 1, 0.6F}};
const Texture leaves{.usual = {{-0.6F, -1.4F, -1, -0.4F, 0.4F, 1.1F, 1.4F, 0.9F},
                               {-4.8F, -3.9F, -3.4F, -3.3F, -3, -2.8F, -2.7F, -2.6F, -2.9F},
                               {0.3F, 0.3F, -0.6F, 0.1F, 0.2F, -0.3F, -0.4F, 0.2F, 0.2F}},
                     .roughness = {{0.4F, 0.5F, 0.7F}, {0.8F, 0.6F, 0.7F}, {0.9F, 0.9F, 0.8F}},
                     .grains = {{300, 80, 15, 0, 0}, 1.4F}};
const Texture shattering{.usual = {{-3.2F, -2.8F, -2.2F, -1.7F, -0.8F, 0.2F, 0.6F, 0.2F},
                                   {-6.9F, -5.5F, -4.3F, -3.5F, -3, -2.6F, -2.3F, -2.1F, -1.9F},
                                   {1.5F, -0.5F, -1, 0.5F, 0, -0.5F, -0.2F, 0.1F, 0.1F}},
                         .roughness = {{0.3F, 0.5F, 0.7F}, {0.5F, 0.5F, 0.7F}, {0.8F, 0.9F, 0.8F}},
                         .grains = {{100, 100, 150, 200, 200}, 1}};
const Texture crumbling{.usual = {{1.4F, 1.3F, 1, 0.8F, 0.5F, -0.4F, -1.5F, -3},
                                  {-6, -4.8F, -3.6F, -2.8F, -2.3F, -2, -1.9F, -1.8F, -1.8F},
                                  {1, 0, -1, 0, 0.2F, -0.2F, -0.6F, 0.2F, 0.4F}},
                        .roughness = {{0.3F, 0.7F, 0.9F}, {0.3F, 0.4F, 0.9F}, {0.8F, 1, 0.85F}},
                        .grains = {{160, 80, 40, 10, 5}, 0.9F}};

}  // namespace textures

namespace {

/// Of the summed amplitude, by stretch.
constexpr std::array<float, 9> amplitude_shares{0.01F, 0.05F, 0.14F, 0.2F, 0.2F, 0.18F, 0.12F, 0.07F, 0.027F};

/// Between evenly spaced values, and level beyond them.
float interpolated(std::span<const float> values, float place) {
  place = std::clamp(place, 0.0F, static_cast<float>(values.size() - 1));
  const std::size_t below = std::min(static_cast<std::size_t>(place), values.size() - 2);
  return std::lerp(values[below], values[below + 1], place - static_cast<float>(below));
}

/// The spreads are those among one recordist's steps on one ground.
Contour varied(const Texture& texture, const Variation& variation, Random& random) {
  const auto spread = [&](float deviation) { return deviation * std::clamp(bell_curve(random), -2.0F, 2.0F); };
  Contour contour = texture.usual;
  const float tilt = variation.tilt + spread(0.13F), tempo = std::log(variation.stretch) + spread(0.155F);
  for (std::size_t octave = 0; octave < contour.octaves.size(); ++octave)
    contour.octaves[octave] +=
        variation.style * texture.style.octaves[octave] + tilt * static_cast<float>(octave) + spread(0.27F);
  const std::array phases{spread(0.174F), spread(0.174F), spread(0.174F)};
  for (std::size_t index = 0; index < contour.stretches.size(); ++index) {
    contour.stretches[index] += variation.style * texture.style.stretches[index] + tempo + spread(0.287F);
    contour.colours[index] += variation.style * texture.style.colours[index] + phases[index % 3] + spread(0.256F);
  }
  return contour;
}

}  // namespace

void add_texture(const Texture& texture, const Variation& variation, Random& random, Score& score) {
  const Contour contour = varied(texture, variation, random);
  Envelope& envelope = score.envelope;
  constexpr std::size_t last = Envelope::knots - 1;
  std::array<std::array<float, 3>, Envelope::knots> registers{};
  float time = 0, length = 0;
  for (std::size_t stretch = 0; stretch < amplitude_shares.size(); ++stretch) {
    length = std::exp(contour.stretches[stretch]);
    envelope.times[stretch + 1] = time + length / 2;
    time += length;
    for (std::size_t part = 0; part < 3; ++part) {
      const float colour =
          interpolated(std::span(contour.colours).subspan(3 * part, 3), (static_cast<float>(stretch) - 1) / 3);
      registers[stretch + 1][part] = 2 * std::log(amplitude_shares[stretch] / length) + colour;
    }
  }
  envelope.times[last] = time + 1.5F * length + 0.01F;
  for (std::size_t part = 0; part < 3; ++part) {
    registers[0][part] = registers[1][part] - 3;
    registers[last][part] = registers[last - 1][part] - 5;
  }

  // Grains are spread over 9.5 kHz, and each has about this many times the noise's spectral density.
  const float grain_energy = 48 / texture.grains.exponent;
  const float with_grains =
      1 + std::reduce(texture.grains.per_second.begin(), texture.grains.per_second.end()) * grain_energy / 9500;
  std::array<float, Envelope::knots> heard{}, whole{};
  for (std::size_t band = 0; band < noise_bands; ++band) {
    const float octave = octave_of_band(band) - variation.pitch;
    std::array<float, Envelope::knots> logs{}, powers{};
    float energy = 0;
    for (std::size_t knot = 0; knot <= last; ++knot) {
      powers[knot] = std::exp(logs[knot] = interpolated(registers[knot], (octave - 1) / 2.5F));
      if (knot == 0) continue;
      const float rise = logs[knot] - logs[knot - 1];
      const float mean = std::abs(rise) < 0.01F ? powers[knot] : (powers[knot] - powers[knot - 1]) / rise;
      energy += mean * (envelope.times[knot] - envelope.times[knot - 1]);
    }
    const float beyond = std::max({-0.5F - octave, octave - 7, 0.0F});
    const float gain = std::exp(interpolated(contour.octaves, octave) - 2 * beyond) / energy, log_gain = std::log(gain);
    const float all = gain * (band_hz[band] > 500 ? with_grains : 1);
    for (std::size_t knot = 0; knot <= last; ++knot) {
      envelope.log_power[knot][band] = logs[knot] + log_gain;
      whole[knot] += powers[knot] * all;
      heard[knot] += powers[knot] * all / (1 + square(150 / band_hz[band]));  // The ear makes little of the deep bass.
    }
  }
  // A sound shorter than the ear's 50 ms is as loud as its energy, but must leave room for its peaks.
  float energy = 0;
  for (std::size_t knot = 1; knot < last; ++knot)
    energy += heard[knot] * (envelope.times[knot + 1] - envelope.times[knot - 1]) / 2;
  const float loudest = std::max(1 / (1 / std::ranges::max(heard) + 0.03F / energy), 0.3F * std::ranges::max(whole));
  const float log_gain = std::log(std::max(square(variation.level), 1e-20F) / loudest);
  for (Spectrum& knot : envelope.log_power) {
    for (float& log_power : knot) log_power += log_gain;
  }
  score.roughness = texture.roughness;
  score.grains = texture.grains;
}

}  // namespace knell::struck
