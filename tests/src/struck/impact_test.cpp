#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "knell/random.hpp"
#include "struck_measures.hpp"

namespace knell::test {
namespace {

double impact_centroid(Material material, const ImpactParams& params = {}) {
  return centroid_hz(impact_of(material, params));
}

TEST(Impact, OneModeHasItsFrequencyAndDecayTime) {
  const Timbre bell{.base_hz = 800, .ring = 0.5F, .noise = 0};
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const Signal ring = synthesize_impact(bell, {.strength = 1, .seed = seed}).interleaved;
    EXPECT_NEAR(dominant_hz(ring), 800, 1);
    EXPECT_NEAR(decay_time(ring), 0.5, 0.02);
  }
}

TEST(Impact, EveryKeyOfATimbreChangesAShapedBodyAndLooseGround) {
  for (float Timbre::* key :
       {&Timbre::base_hz, &Timbre::ring, &Timbre::damping, &Timbre::tilt, &Timbre::beat_hz, &Timbre::noise,
        &Timbre::noise_hz, &Timbre::noise_ring, &Timbre::grains, &Timbre::bubbles, &Timbre::hardness, &Timbre::level}) {
    for (const Material material : {Material::metal, Material::gravel}) {
      Timbre changed = built_in_table[material].timbre;
      changed.*key = changed.*key > 0 ? changed.*key / 2 : 0.9F;
      EXPECT_GT(largest_difference(between(synthesize_impact(changed).interleaved, 0, 0.1),
                                   between(impact_of(material), 0, 0.1)),
                1e-4);
    }
  }
  Timbre high = built_in_table[Material::metal].timbre;
  high.base_hz *= 2;
  const ImpactParams bar{.shape = Shape::box({0.3F, 0.01F, 0.01F}), .spot = Vec3{}};
  EXPECT_NEAR(dominant_hz(synthesize_impact(high, bar).interleaved) / dominant_hz(impact_of(Material::metal, bar)), 2,
              0.01);
}

TEST(Impact, FrequencyGoesAsOneOverSize) {
  const Timbre bar{.base_hz = 600, .ring = 0.4F, .noise = 0};
  const double usual = dominant_hz(synthesize_impact(bar).interleaved);
  for (const float size : {0.25F, 0.5F, 2.0F, 4.0F}) {
    EXPECT_NEAR(dominant_hz(synthesize_impact(bar, {.size = size}).interleaved) * size / usual, 1, 0.01) << size;
  }
  for (const Material material : built_in_ids()) {
    EXPECT_GT(impact_centroid(material), 1.35 * impact_centroid(material, {.size = 2}))
        << built_in_table[material].name;
  }
}

TEST(Impact, HarderIsLouderAndBrighter) {
  for (const Material material : built_in_ids()) {
    SCOPED_TRACE(built_in_table[material].name);
    const Signal soft = impact_of(material, {.strength = 0.3F}), hard = impact_of(material, {.strength = 1});
    EXPECT_GT(energy_db(hard), energy_db(soft) + 10);
    EXPECT_GT(centroid_hz(hard), 1.1 * centroid_hz(soft));
  }
}

TEST(Impact, OneSeedIsAboutAsLoudAsAnother) {
  for (const Material material : built_in_ids()) {
    std::vector<double> levels;
    levels.reserve(12);
    for (std::uint64_t seed = 0; seed < 12; ++seed)
      levels.push_back(energy_db(impact_of(material, {.strength = 0.3F, .seed = seed})));
    EXPECT_LT(std::ranges::max(levels) - std::ranges::min(levels), 7) << built_in_table[material].name;
  }
}

TEST(Impact, HardMaterialsAreBrighterThanSoftOnes) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    for (const float strength : {0.2F, 0.6F, 1.0F}) {
      const auto centroid = [&](Material material) { return impact_centroid(material, {strength, 1, seed}); };
      EXPECT_GT(centroid(Material::glass), centroid(Material::wood));
      EXPECT_GT(centroid(Material::metal), centroid(Material::wood));
      EXPECT_GT(centroid(Material::wood), centroid(Material::rubber));
      EXPECT_GT(centroid(Material::stone), centroid(Material::dirt));
    }
  }
}

TEST(Impact, HigherModesDieSooner) {
  for (const Material material : {Material::metal, Material::glass}) {
    const Signal ring = impact_of(material, {.strength = 1});
    EXPECT_GT(centroid_hz(between(ring, 0, 0.05)), 1.5 * centroid_hz(between(ring, 0.2, 0.25)));
  }
}

TEST(Impact, TwinModesBeat) {
  const auto swells = [](float beat_hz) {
    const Signal ring = synthesize_impact({.base_hz = 1000, .ring = 2, .beat_hz = beat_hz, .noise = 0}).interleaved;
    double most = -100;
    for (int step = 1; step < 20; ++step) {
      const double at = step * 0.04;
      most = std::max(most, rms_db(between(ring, at + 0.04, at + 0.08)) - rms_db(between(ring, at, at + 0.04)));
    }
    return most;
  };
  EXPECT_GT(swells(4), 2);
  EXPECT_LT(swells(0), 0);
}

TEST(Impact, ModesNearNyquistAreDroppedNotFoldedBack) {
  // The second mode would be at 40 kHz, and fold back to 8 kHz.
  const Timbre shrill{.mode_ratios = {1, 20}, .base_hz = 2000, .ring = 0.3F, .tilt = 0, .noise = 0};
  const Signal ring = synthesize_impact(shrill, {.strength = 1}).interleaved;
  EXPECT_LT(band_energy_db(ring, 6000, 10000), band_energy_db(ring, 1500, 2500) - 40);
}

TEST(Impact, TheSeedDecidesTheSound) {
  EXPECT_EQ(impact_of(Material::stone, {.seed = 7}), impact_of(Material::stone, {.seed = 7}));
  EXPECT_NE(impact_of(Material::stone, {.seed = 7}), impact_of(Material::stone, {.seed = 8}));
}

/// Brightness and length, in octaves.
std::complex<double> timbre_point(Material material, std::uint64_t seed) {
  const Signal hit = impact_of(material, {.seed = seed});
  return {std::log2(centroid_hz(hit)), std::log2(audible_seconds(hit))};
}

TEST(Impact, EveryPairOfMaterialsIsToldApart) {
  const std::vector<Material> ids = built_in_ids();
  std::vector<std::complex<double>> means(ids.size());
  for (std::size_t index = 0; index < ids.size(); ++index) {
    for (std::uint64_t seed = 1; seed <= 8; ++seed) means[index] += timbre_point(ids[index], seed) / 8.0;
  }
  int right = 0;
  for (std::size_t first = 0; first < ids.size(); ++first) {
    const std::string& name = built_in_table[ids[first]].name;
    for (std::size_t second = 0; second < first; ++second) {
      // Half an octave is 41 %, which is many times the least that is noticed in either.
      const std::complex<double> apart = means[first] - means[second];
      EXPECT_GT(std::max(std::abs(apart.real()), std::abs(apart.imag())), 0.5)
          << name << " and " << built_in_table[ids[second]].name;
    }
    for (std::uint64_t seed = 100; seed < 108; ++seed) {
      const std::complex<double> hit = timbre_point(ids[first], seed);
      const auto nearest = std::ranges::min_element(means, {}, [&](auto mean) { return std::abs(mean - hit); });
      right += nearest - means.begin() == static_cast<std::ptrdiff_t>(first) ? 1 : 0;
    }
  }
  RecordProperty("right", right);
  EXPECT_GE(right, 125);  // Of 144.
}

TEST(Impact, AnyNumbersGiveFiniteSamplesThatStartAndEndSilent) {
  Random random(5);
  const auto any = [&](float typical) {
    constexpr std::array odd{0.0F, -1.0F, 1e30F, std::numeric_limits<float>::quiet_NaN(), 1.0F};
    return random.chance(0.15F) ? odd[random.below(odd.size())] : typical * random.uniform(0, 2);
  };
  for (int round = 0; round < 120; ++round) {
    const Timbre timbre{{any(1), any(3), any(9)},
                        any(900),
                        any(0.2F),
                        any(1),
                        any(1),
                        any(5),
                        any(0.5F),
                        any(4000),
                        any(0.1F),
                        any(400),
                        any(0.3F),
                        any(0.5F),
                        any(0.7F)};
    for (const Samples& made : {synthesize_impact(timbre, {any(0.5F), any(2), random.next()}),
                                synthesize_footstep(timbre, {any(0.5F), random.next()})}) {
      ASSERT_TRUE(all_finite(made.interleaved)) << round;
      EXPECT_LE(peak(made.interleaved), 1.0001) << round;
      EXPECT_EQ(made.interleaved.front(), 0) << round;
      EXPECT_EQ(made.interleaved.back(), 0) << round;
    }
    if (round % 6 == 0) {
      const Signal texture = synthesize_rubbing(timbre, Rubbing::roll, random.next()).interleaved;
      EXPECT_TRUE(all_finite(texture) && peak(texture) <= 1) << round;
    }
  }
}

TEST(ImpactSound, IsTheSynthesisOrTheRecording) {
  MaterialDesc wood = built_in_table[Material::wood];
  EXPECT_EQ(impact_sound(wood, {.seed = 3}).samples()->interleaved, impact_of(Material::wood, {.seed = 3}));
  wood.impact = Sound::from_samples({.interleaved = sine(440, 0.1)}, {.pitch_randomness = 0.1F});
  const Sound recorded = impact_sound(wood, {.strength = 0.25F, .size = 2});
  EXPECT_EQ(recorded.samples()->interleaved, sine(440, 0.1));
  EXPECT_EQ(recorded.settings().pitch, 0.5F);
  EXPECT_EQ(recorded.settings().pitch_randomness, 0.1F);
  EXPECT_LT(recorded.settings().volume_db, -12);
}

}  // namespace
}  // namespace knell::test
