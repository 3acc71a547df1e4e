#include "knell/steam.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "support/ears.hpp"
#include "support/files.hpp"

namespace knell {
namespace {

class SteamAudio : public testing::Test {
 protected:
  void start(SteamSettings settings = {}) {
    engine_.set_spatializer(OutputMode::steam, make_steam_ears(std::move(settings)));
    engine_.set_mode(OutputMode::steam);
    test::render_ears(engine_, 0.2);
    test::render_ears(built_in_, 0.2);
  }
  static double mid_db(const test::EarSignals& ears) { return 10 * std::log10(test::power_gain(ears, 400, 4000)); }
  /// The largest difference in any third octave.
  static double colour_gap_db(test::SignalView a, test::SignalView b) {
    const auto first = test::third_octaves_db(a), second = test::third_octaves_db(b);
    double gap = 0;
    for (std::size_t band = 0; band < first.size(); ++band) gap = std::max(gap, std::abs(first[band] - second[band]));
    return gap;
  }
  double gap_to_built_in_db() {
    return colour_gap_db(test::click_from(engine_, {1, 0, 0}).left, test::click_from(built_in_, {1, 0, 0}).left);
  }

  std::vector<std::string> log_;
  Engine engine_{{.air = false, .log = [this](LogLevel, std::string_view line) { log_.emplace_back(line); }}};
  Engine built_in_{{.mode = OutputMode::hrtf, .air = false}};
};

TEST_F(SteamAudio, TellsLeftFromRight) {
  start();
  for (const double side : {-1, 1}) {
    const test::EarSignals ears = test::click_from(engine_, test::direction_at(70 * side));
    EXPECT_GT(side * (test::rms_db(ears.right) - test::rms_db(ears.left)), 6);
    EXPECT_NEAR(side * test::interaural_delay(ears), 620e-6, 120e-6);
  }
  EXPECT_GT(gap_to_built_in_db(), 2);
  EXPECT_TRUE(log_.empty());
}

TEST_F(SteamAudio, ElevationChangesTheColour) {
  start();
  const test::EarSignals below = test::click_from(engine_, test::direction_at(0, -30));
  EXPECT_GT(colour_gap_db(below.left, test::click_from(engine_, test::direction_at(0, 60)).left), 4);
}

TEST_F(SteamAudio, IsAsLoudAsTheBuiltInEars) {
  start();
  double mean_gap = 0;
  for (const Vec3 direction : {Vec3{0, 0, -1}, Vec3{0, 0, 1}, Vec3{-1, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}}) {
    const double gap = mid_db(test::click_from(engine_, direction)) - mid_db(test::click_from(built_in_, direction));
    EXPECT_NEAR(gap, 0, 3);
    mean_gap += gap / 5;
  }
  EXPECT_NEAR(mean_gap, 0, 1.5);
  EXPECT_NEAR(test::loudness_db(engine_), test::loudness_db(built_in_), 1.5);
  EXPECT_NEAR(mid_db(test::click_from(engine_, {})), mid_db(test::click_from(built_in_, {})), 1.5);
}

TEST_F(SteamAudio, PlaysEveryVoiceWhenThereAreMoreThanEffectsAndGetsItsEffectsBack) {
  start({.effects = 2});
  for (int i = 1; i <= 6; ++i) {
    engine_.play(Sound::from_samples({1, 48000, test::sine(500 * i, 0.3, 48000, 0.05)}), {.position = Vec3{1, 0, 0}});
  }
  const test::EarSignals ears = test::render_ears(engine_, 0.5);
  for (int i = 1; i <= 6; ++i) {
    const double right = test::fit_tone(test::between(ears.right, 0.1, 0.2), 500 * i).amplitude;
    EXPECT_GT(right, 0.025) << i;
    EXPECT_GT(right, test::fit_tone(test::between(ears.left, 0.1, 0.2), 500 * i).amplitude) << i;
  }
  test::render_ears(built_in_, 0.5);
  EXPECT_GT(gap_to_built_in_db(), 2);
}

TEST_F(SteamAudio, TakesASofaFileAtTheSameLoudness) {
  KNELL_SKIP_WITHOUT_CORPUS();
  start({.sofa = test::corpus_path("corpus/sofa/LISTEN_1002_IRC_1002_C_HRIR.sofa")});
  EXPECT_TRUE(log_.empty());
  EXPECT_GT(gap_to_built_in_db(), 2);
  EXPECT_NEAR(test::loudness_db(engine_), test::loudness_db(built_in_), 1.5);
}

TEST_F(SteamAudio, ABadFileIsLoggedOnceAndTheBuiltInEarsPlay) {
  const test::TempFolder folder;
  start({.sofa = folder.write("ears.sofa", "not ears")});
  EXPECT_LT(gap_to_built_in_db(), 0.01);
  ASSERT_EQ(log_.size(), 1U);
  EXPECT_NE(log_[0].find("ears.sofa"), std::string::npos);
}

}  // namespace
}  // namespace knell
