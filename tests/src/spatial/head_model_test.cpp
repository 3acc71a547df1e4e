#include <gtest/gtest.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "knell/ears.hpp"
#include "support/ears.hpp"

namespace knell {
namespace {

constexpr double head_seconds = 0.0875 / 343;

/// Brown and Duda's shelf, for a sound this many radians from an ear.
std::complex<double> analog_shadow(double from_ear, double hz) {
  const double alpha = 1.05 + 0.95 * std::cos(from_ear * 1.2), beta = 2 / head_seconds;
  const std::complex<double> s{0, 2 * std::numbers::pi * hz};
  return (alpha * s + beta) / (s + beta);
}

TEST(HeadModel, MatchesWoodworthsDelayAndTheShelfAtEveryRate) {
  for (const int rate : {22050, 44100, 48000, 192000}) {
    const auto head = make_head_model();
    ASSERT_TRUE(head->prepare({rate, 128, 1, 1}));
    for (const Vec3 direction : test::directions_all_round(24)) {
      const test::EarSignals ears = test::click_from(*head, direction, rate);
      const auto left = test::spectrum(ears.left, rate / 25), right = test::spectrum(ears.right, rate / 25);
      const double lateral = std::asin(direction.x), delay = head_seconds * (lateral + direction.x);
      for (const int hz : {250, 500, 1000, 2000, 4000}) {
        const auto shadow_left = analog_shadow(std::numbers::pi / 2 + lateral, hz);
        const auto shadow_right = analog_shadow(std::numbers::pi / 2 - lateral, hz);
        const double tolerance = hz * 10 > rate ? 1 : 0.3;  // The bilinear transform bends the top of the band.
        EXPECT_NEAR(test::db(std::abs(left[hz / 25] / shadow_left)), -3.01, tolerance) << rate << ' ' << hz;
        EXPECT_NEAR(test::db(std::abs(right[hz / 25] / shadow_right)), -3.01, tolerance) << rate << ' ' << hz;
        if (hz > 500) continue;
        const double phase = std::arg(right[hz / 25] / shadow_right / (left[hz / 25] / shadow_left));
        EXPECT_NEAR(phase / (2 * std::numbers::pi * hz), delay, 2e-6) << rate << ' ' << hz;
      }
    }
  }
}

TEST(HeadModel, TrebleIsSixDecibelsUpFacingTheSoundAndNearlyTwentyDownInTheShadow) {
  const auto head = make_head_model();
  ASSERT_TRUE(head->prepare({48000, 128, 1, 1}));
  const auto treble_db = [](test::SignalView ear) { return test::third_octaves_db(ear).back() + 3.01; };
  EXPECT_NEAR(treble_db(test::click_from(*head, test::direction_at(90)).right), 6, 0.2);
  EXPECT_NEAR(treble_db(test::click_from(*head, test::direction_at(60)).left), -19, 1.5);
}

}  // namespace
}  // namespace knell
