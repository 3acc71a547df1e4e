#include <gtest/gtest.h>

#include <numbers>

#include "sound/struck/shape_modes.hpp"
#include "struck_measures.hpp"

namespace knell::test {
namespace {

const double steel_speed = std::sqrt(2e11 / 7800);

/// How far the strongest line within 3 % of `hz` stands over the median of the spectrum within 15 %.
double line_db(SignalView ring, double hz) {
  constexpr std::size_t size = 1U << 16U;
  const auto bins = spectrum(ring.first(std::min(ring.size(), size)), size);
  const auto magnitudes = [&](double share) {
    std::vector<double> near;
    for (auto bin = static_cast<std::size_t>(hz * (1 - share) * size / 48000);
         bin < static_cast<std::size_t>(hz * (1 + share) * size / 48000); ++bin)
      near.push_back(std::abs(bins[bin]));
    std::ranges::sort(near);
    return near;
  };
  const std::vector<double> around = magnitudes(0.15);
  return db(magnitudes(0.03).back() / around[around.size() / 2]);
}

TEST(Shape, AFreeSteelBarRingsAsEulerAndBernoulliSay) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const Signal ring = impact_of(
        Material::metal, {.seed = seed, .shape = Shape::box({0.5F, 0.01F, 0.02F}, true), .spot = Vec3{1, 1, 1}});
    for (const double number : {4.730, 7.853, 10.996})
      EXPECT_GT(line_db(ring, number * number / 0.25 * steel_speed * 0.01 / std::sqrt(12) / (2 * std::numbers::pi)), 10)
          << number;
  }
}

TEST(Shape, AFreePlatesModesAreWithinTwoPerCentOfAConvergedSolution) {
  // ω a² √(ρh / D) at a Poisson's ratio of 0.3, by the Ritz method on 18 Legendre polynomials a side.
  const std::vector<std::pair<float, std::vector<double>>> plates{
      {1, {13.47, 19.60, 24.27, 34.80, 34.80, 61.09, 61.09, 63.69, 69.27, 77.17}},
      {1.5F, {20.10, 21.41, 46.35, 49.91, 57.71, 67.03, 85.85, 98.83, 120.03, 135.10}},
      {2.5F, {21.45, 32.99, 59.63, 70.80, 116.42, 118.27, 140.29, 152.77, 179.68, 196.56}},
      {4.1F, {21.41, 53.43, 59.36, 110.61, 117.00, 174.98, 194.15, 249.64, 290.23, 337.32}},
      {8, {21.36, 59.04, 103.40, 116.10, 192.56, 209.13, 288.58, 319.41, 404.24, 436.31}}};
  const double hz_per_number = steel_speed * 0.001 / std::sqrt(12 * 0.91) / (2 * std::numbers::pi);
  for (const auto& [aspect, numbers] : plates) {
    const struck::ShapeModes modes =
        struck::modes_of({.size = {1 / aspect, 0.001F, 1}}, static_cast<float>(steel_speed));
    for (std::size_t index = 0; index < numbers.size(); ++index)
      EXPECT_NEAR(modes[index].hz / hz_per_number / numbers[index], 1, 0.02) << aspect << ", mode " << index;
  }
  const Signal ring = impact_of(Material::metal, {.shape = Shape::box({0.2F, 0.2F, 0.004F})});
  for (const double number : {13.47, 19.60, 24.27, 34.80})
    EXPECT_GT(line_db(ring, number * hz_per_number * 4 / 0.04), 10) << number;
}

TEST(Shape, ABlowAtANodeLeavesThatModeOut) {
  const auto second_over_first_db = [](float x) {
    const Signal ring = impact_of(Material::metal, {.shape = Shape::box({0.5F, 0.01F, 0.01F}), .spot = Vec3{x, 1, 1}});
    return band_energy_db(ring, 560, 585) - band_energy_db(ring, 200, 216);
  };
  EXPECT_LT(second_over_first_db(0), second_over_first_db(1) - 12);
}

TEST(Shape, SmallerBallsAreHigher) {
  const auto ball = [](float radius, bool solid) {
    return impact_of(Material::metal, {.shape = Shape::sphere(radius, solid)});
  };
  // A solid one's modes are too high to hear, so it only clicks.
  EXPECT_GT(centroid_hz(ball(0.01F, true)), 1.2 * centroid_hz(ball(0.04F, true)));
  EXPECT_GT(centroid_hz(ball(0.04F, true)), 1.2 * centroid_hz(ball(0.08F, true)));
  // A thin shell's lowest mode has ω a = 0.701 √(E / ρ(1 - ν²)).
  for (const float radius : {0.08F, 0.3F})
    EXPECT_GT(line_db(ball(radius, false), 0.701 * steel_speed / std::sqrt(0.91) / radius / (2 * std::numbers::pi)),
              10);
}

TEST(Shape, IsHollowIfLightOrIfSuchThingsUsuallyAre) {
  const auto ring = [](Material material, Vec3 size, std::optional<bool> solid, std::optional<float> mass = {}) {
    return impact_of(material, {.shape = Shape::box(size, solid), .mass = mass});
  };
  constexpr Vec3 crate{0.5F, 0.4F, 0.3F}, plank{1, 0.2F, 0.02F};
  EXPECT_EQ(ring(Material::wood, crate, {}), ring(Material::wood, crate, false));
  EXPECT_EQ(ring(Material::wood, crate, {}, 36), ring(Material::wood, crate, true));
  EXPECT_NE(ring(Material::wood, crate, {}, 4), ring(Material::wood, crate, true));
  EXPECT_EQ(ring(Material::wood, plank, {}), ring(Material::wood, plank, true));
  EXPECT_EQ(ring(Material::stone, crate, {}), ring(Material::stone, crate, true));
  EXPECT_NEAR(usual_mass(built_in_table[Material::stone], Shape::box(crate)), 144, 0.01);
}

TEST(Shape, AnyShapeGivesASoundOfAUsualLevel) {
  Random random(7);
  for (int round = 0; round < 300; ++round) {
    const auto side = [&] { return struck::log_uniform(random, 0.002F, 20); };
    const Shape shape{static_cast<Form>(1 + random.below(3)), {side(), side(), side()}, random.chance(0.5F)};
    const auto material = static_cast<Material>(random.below(8));
    const Signal hit = impact_of(material, {.strength = 1, .seed = random.next(), .shape = shape});
    ASSERT_TRUE(all_finite(hit)) << round;
    EXPECT_GT(peak(hit), 0.05) << round;
  }
}

}  // namespace
}  // namespace knell::test
