#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "knell/ears.hpp"
#include "knell/random.hpp"
#include "spatial/sphere_mesh.hpp"
#include "support/ears.hpp"

namespace knell {
namespace {

TEST(MeasuredEars, AverageOverDirectionsIsFlat) {
  const auto ears = make_measured_ears();
  ASSERT_TRUE(ears->prepare({48000, 128, 1, 1}));
  std::vector<double> power(1025);
  for (const Vec3 direction : test::directions_all_round(300)) {
    const auto bins = test::spectrum(test::click_from(*ears, direction).left, 2048);
    for (std::size_t bin = 0; bin < power.size(); ++bin) power[bin] += std::norm(bins[bin]);
  }
  const auto [low, high] = std::minmax_element(&power[200 * 2048 / 48000], &power[12000 * 2048 / 48000]);
  std::cout << "Peak to peak: " << 10 * std::log10(*high / *low) << " dB\n";
  EXPECT_LT(10 * std::log10(*high / *low), 1.8);
}

TEST(MeasuredEars, TellFrontFromBackAndAbove) {
  const auto ears = make_measured_ears();
  ASSERT_TRUE(ears->prepare({48000, 128, 1, 1}));
  const auto front = test::third_octaves_db(test::click_from(*ears, {0, 0, -1}).left);
  for (const Vec3 other : {Vec3{0, 0, 1}, Vec3{0, 1, 0}}) {
    const auto levels = test::third_octaves_db(test::click_from(*ears, other).left);
    double largest = 0;
    for (std::size_t band = 0; band < front.size(); ++band) {
      largest = std::max(largest, std::abs(levels[band] - front[band]));
    }
    EXPECT_GT(largest, 4);
  }
}

TEST(MeasuredEars, KeepLeftAndRightBelowTheLowestMeasurement) {
  const auto ears = make_measured_ears();
  ASSERT_TRUE(ears->prepare({48000, 128, 1, 1}));
  EXPECT_NEAR(test::interaural_delay(test::click_from(*ears, {0, -1, 0})), 0, 10e-6);
  const double expected = test::interaural_delay(test::click_from(*ears, test::direction_at(30)));
  EXPECT_NEAR(test::interaural_delay(test::click_from(*ears, test::direction_at(90, -60))), expected, 70e-6);
}

TEST(MeasuredEars, RefuseAnUnusableTable) {
  const auto reason = [](auto spoil) {
    EarTable table = built_in_ears();
    spoil(table);
    return make_measured_ears(table)->prepare({48000, 128, 1, 1}).error().message;
  };
  const auto is_low = [](const EarTable::Point& point) { return point.direction.y < 0; };
  EXPECT_EQ(reason([](EarTable& table) { table.points.clear(); }), "the directions do not surround the head");
  EXPECT_EQ(reason([&](EarTable& table) { std::erase_if(table.points, is_low); }),
            "the directions do not surround the head");
  EXPECT_EQ(reason([](EarTable& table) { table.points.assign(5000, EarTable::Point{table.points[0]}); }),
            "the directions do not surround the head");
  EXPECT_EQ(reason([](EarTable& table) { table.points.resize(5001); }), "the ears have more than 5000 directions");
  EXPECT_EQ(reason([](EarTable& table) { table.points[7].left[3] = NAN; }),
            "the ears hold a number that is not finite or is far too large");
}

TEST(SphereMesh, BlendsBackToAnyDirectionOnRegularAndRandomGrids) {
  Random random{5};
  const auto anywhere = [&] {
    return normalized({random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)});
  };
  std::vector<Vec3> rings, scattered(1500);
  for (int elevation = -90; elevation <= 90; elevation += 10) {
    for (int azimuth = 0; azimuth <= 360; azimuth += 5) rings.push_back(test::direction_at(azimuth, elevation));
  }
  std::ranges::generate(scattered, anywhere);
  std::vector<Vec3> repeated = scattered;
  for (int i = 0; i < 1000; ++i) repeated.push_back(scattered[random.below(10)]);
  for (const auto& grid : {rings, scattered, repeated, test::directions_all_round(8)}) {
    const auto mesh = spatial::SphereMesh::of(grid);
    ASSERT_TRUE(mesh);
    std::uint32_t triangle = 0;
    for (std::size_t i = 0; i < 3000; ++i) {
      const Vec3 direction = i < grid.size() ? grid[i] : anywhere();
      const auto [points, shares] = mesh->locate(direction, triangle);
      const Vec3 blend = grid[points[0]] * shares[0] + grid[points[1]] * shares[1] + grid[points[2]] * shares[2];
      ASSERT_LT(distance(normalized(blend), direction), 3e-3) << grid.size() << ' ' << i;
    }
  }
}

}  // namespace
}  // namespace knell
