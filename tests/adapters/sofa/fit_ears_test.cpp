#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "knell/sofa.hpp"
#include "support/ears.hpp"

namespace knell {
namespace {

// A made-up head: the far ear is later and quieter, and both have a dull loudspeaker's colour.
float made_up_delay(Vec3 direction) { return 600e-6F * direction.x; }
float made_up_level_db(Vec3 direction) { return -10 * direction.x; }

EarMeasurements made_up_head(const std::vector<Vec3>& directions, double rate = 48000, bool stored_delays = true,
                             double flight = 0.001) {
  EarMeasurements head{rate};
  for (const Vec3 direction : directions) {
    const auto response = [&](float side) {
      const double arrival = flight + (stored_delays ? 0 : side * made_up_delay(direction));
      std::vector<float> samples(static_cast<std::size_t>((flight + 0.003) * rate));
      for (std::size_t i = 0; i < samples.size(); ++i) {
        const double apart = (static_cast<double>(i) - arrival * rate) / std::max(1.0, rate / 48000);
        samples[i] =
            gain_from_db(side * made_up_level_db(direction)) * static_cast<float>(std::exp(-apart * apart / 2));
      }
      return samples;
    };
    head.directions.push_back({direction * 1.5F, response(0.5F), response(-0.5F)});
    if (stored_delays) head.directions.back().left_delay = made_up_delay(direction);
  }
  return head;
}

void expect_made_up_head(const EarMeasurements& head, double seconds, double decibels) {
  const auto table = fit_ears(head);
  ASSERT_TRUE(table) << table.error().message;
  const auto ears = make_measured_ears(*table);
  ASSERT_TRUE(ears->prepare({48000, 128, 1, 1}));
  double power = 0;
  for (const Vec3 direction : test::directions_all_round(30)) {
    const test::EarSignals click = test::click_from(*ears, direction);
    EXPECT_NEAR(test::interaural_delay(click), made_up_delay(direction), seconds);
    EXPECT_NEAR(test::band_energy_db(click.left, 400, 2000) - test::band_energy_db(click.right, 400, 2000),
                made_up_level_db(direction), decibels);
    power += test::power_gain(click, 400, 4000) / 30;
  }
  EXPECT_NEAR(10 * std::log10(power), 0, 1);
}

TEST(FitEars, TakesAnyRateWithOrWithoutStoredDelays) {
  for (const double rate : {16000, 44100, 96000, 192000}) {
    for (const bool stored : {false, true}) {
      SCOPED_TRACE(testing::Message() << rate << " Hz, stored " << stored);
      expect_made_up_head(made_up_head(test::directions_all_round(200), rate, stored), 10e-6, 0.3);
    }
  }
}

TEST(FitEars, FindsTheResponsesAfterALongFlight) {
  expect_made_up_head(made_up_head(test::directions_all_round(200), 48000, false, 0.03), 10e-6, 0.3);
}

TEST(FitEars, FillsTheSphereFromOneRing) {
  std::vector<Vec3> ring;
  for (int azimuth = 0; azimuth <= 360; azimuth += 10) ring.push_back(test::direction_at(azimuth));
  expect_made_up_head(made_up_head(ring), 70e-6, 1.2);
}

TEST(FitEars, TreatsSilentMeasurementsAsGaps) {
  EarMeasurements head = made_up_head(test::directions_all_round(400));
  for (EarMeasurement& each : head.directions) {
    if (each.position.y < 0 || each.position.z > 1) each.left.assign(each.left.size(), 0);
  }
  expect_made_up_head(head, 60e-6, 1);
}

TEST(FitEars, UsesTheFarthestOfSeveralDistances) {
  const std::vector directions = test::directions_all_round(200);
  EarMeasurements head = made_up_head(directions);
  for (EarMeasurement& each : head.directions) {
    each.position = each.position / 5;
    std::swap(each.left, each.right);
  }
  for (const EarMeasurement& each : made_up_head(directions).directions) head.directions.push_back(each);
  expect_made_up_head(head, 10e-6, 0.3);
}

TEST(FitEars, ThinsAVeryDenseGrid) { expect_made_up_head(made_up_head(test::directions_all_round(16000)), 5e-6, 0.2); }

TEST(FitEars, SaysWhatIsWrong) {
  const auto reason = [](auto spoil) {
    EarMeasurements head = made_up_head(test::directions_all_round(20));
    spoil(head);
    const auto table = fit_ears(head);
    return table ? "" : table.error().message;
  };
  EXPECT_EQ(reason([](EarMeasurements& head) { head.rate = 0; }), "the sample rate is not between 4 and 768 kHz");
  EXPECT_EQ(reason([](EarMeasurements& head) { head.directions.resize(3); }),
            "fewer than four directions have a response in both ears");
  EXPECT_EQ(reason([](EarMeasurements& head) { head.directions[4].right[9] = NAN; }),
            "measurement 5 holds a value that is missing or not finite");
  EXPECT_EQ(reason([](EarMeasurements& head) { head.directions[0].left_delay = 0.02F; }),
            "the ears are over 2 ms apart, which is too much for a head");
}

}  // namespace
}  // namespace knell
