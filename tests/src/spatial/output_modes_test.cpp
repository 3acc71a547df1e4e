#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>
#include <string>

#include "knell/engine.hpp"
#include "support/ears.hpp"

namespace knell {
namespace {

/// Plays everything in the left ear, from frames of a size that the mixer does not use.
class LeftEarOnly final : public Spatializer {
 public:
  explicit LeftEarOnly(std::size_t frames, bool starts = true) : frames_(frames), starts_(starts) {}

  std::size_t frame_size() const override { return frames_; }
  Status prepare(const SpatializerSetup& /*setup*/) override {
    return starts_ ? Status{} : Error{"the licence has run out"};
  }
  void add(const SpatialBlock& block, const SpatialBus& bus) override {
    ASSERT_EQ(block.samples.size(), frames_);
    direction = block.direction;
    for (std::size_t i = 0; i < frames_; ++i) bus.left[i] += block.samples[i];
  }

  Vec3 direction{};

 private:
  std::size_t frames_;
  bool starts_;
};

Sound endless_tone(double hz) { return Sound::from_samples({1, 48000, test::sine(hz, 1, 48000, 0.25)}); }

TEST(OutputModes, MonoAndHeadphonesAreAsLoudAsStereo) {
  for (const int rate : {22050, 48000}) {
    Engine stereo{{.rate = rate, .air = false}};
    const double expected = test::loudness_db(stereo);
    for (const OutputMode mode : {OutputMode::mono, OutputMode::binaural, OutputMode::hrtf}) {
      Engine engine{{.rate = rate, .mode = mode, .air = false}};
      const double loudness = test::loudness_db(engine);
      std::cout << name_of(mode) << " against stereo at " << rate << " Hz: " << loudness - expected << " dB\n";
      EXPECT_NEAR(loudness, expected, 0.5);
    }
  }
}

TEST(OutputModes, SurroundKeepsThePowerInEveryDirection) {
  for (const OutputMode mode : {OutputMode::surround_5_1, OutputMode::surround_7_1}) {
    const int channels = channels_of(mode);
    Engine engine{{.mode = mode, .air = false}};
    test::Signal mix(static_cast<std::size_t>(channels) * 2400);
    engine.render(mix, channels);
    for (const Vec3 direction : test::directions_all_round(50)) {
      engine.play(Sound::from_samples({1, 48000, {0.5F, 0, 0, 0}}), {.position = direction});
      engine.update(0.05);
      engine.render(mix, channels);
      EXPECT_NEAR(std::inner_product(mix.begin(), mix.end(), mix.begin(), 0.0), 0.25, 0.005) << name_of(mode);
    }
  }
}

TEST(OutputModes, SwitchingMakesNoClickAndNoHole) {
  const std::array modes{OutputMode::stereo, OutputMode::mono, OutputMode::binaural, OutputMode::hrtf};
  for (const OutputMode from : modes) {
    for (const OutputMode to : modes) {
      SCOPED_TRACE(testing::Message() << name_of(from) << " to " << name_of(to));
      Engine engine{{.mode = from, .air = false}};
      engine.play(endless_tone(300), {.position = test::direction_at(-50), .loop = true});
      test::render_ears(engine, 0.1);
      test::Signal left;
      for (const OutputMode mode : {from, to, from}) {
        engine.set_mode(mode);
        const test::Signal part = test::render_ears(engine, 0.2).left;
        left.insert(left.end(), part.begin(), part.end());
      }
      const test::SignalView before = test::between(left, 0, 0.2), after = test::between(left, 0.35, 0.4);
      EXPECT_LT(test::largest_kink(left), 1.5 * std::max(test::largest_kink(before), test::largest_kink(after)));
      for (double time = 0.2; time < 0.59; time += 0.005) {
        ASSERT_GT(test::rms_db(test::between(left, time, time + 0.01)),
                  std::min(test::rms_db(before), test::rms_db(after)) - 1.5);
      }
    }
  }
}

TEST(OutputModes, LeaveSoundsThatAreNotSpatialAlone) {
  const Sound noise = Sound::from_samples({2, 48000, test::white_noise(0.1, 48000, 0.2F)});
  const auto heard_in = [&](OutputMode mode) {
    Engine engine{{.mode = mode}};
    engine.play(noise);
    return test::render_ears(engine, 0.1).right;
  };
  EXPECT_GT(test::peak(heard_in(OutputMode::stereo)), 0.1);
  EXPECT_EQ(heard_in(OutputMode::binaural), heard_in(OutputMode::stereo));
  EXPECT_EQ(heard_in(OutputMode::hrtf), heard_in(OutputMode::stereo));
}

TEST(OutputModes, ASourceFliesThroughTheHeadSmoothly) {
  for (const OutputMode mode : {OutputMode::binaural, OutputMode::hrtf}) {
    Engine engine{{.mode = mode, .air = false, .doppler = false}};
    const Voice voice = engine.play(endless_tone(440), {.position = Vec3{-1, 0, 0}, .loop = true});
    test::render_ears(engine, 0.1);
    test::Signal right;
    for (int frame = 0; frame <= 30; ++frame) {
      engine.set_position(voice, {static_cast<float>(frame) / 15 - 1, 0, 0});
      const test::Signal part = test::render_ears(engine, 1.0 / 60).right;
      right.insert(right.end(), part.begin(), part.end());
    }
    EXPECT_LT(test::largest_kink(right), 1.2 * test::largest_kink(test::sine(440, 1, 48000, 0.25))) << name_of(mode);
    for (double time = 0; time < 0.49; time += 0.01)
      EXPECT_GT(test::rms(test::between(right, time, time + 0.01)), 0.08);
  }
}

TEST(OwnSpatializer, GetsWholeFramesOfTheAttenuatedVoiceWithItsDirection) {
  for (const std::size_t frames : {64, 480, 1024, 4096}) {
    Engine engine{{.air = false}};
    const auto own = std::make_shared<LeftEarOnly>(frames);
    engine.set_spatializer(OutputMode::custom, own);
    engine.set_mode(OutputMode::custom);
    engine.set_listener({.forward = Vec3{1, 0, 0}});
    test::render_ears(engine, 0.3);
    const test::Signal noise = test::white_noise(0.05, 48000, 0.2F);
    engine.play(Sound::from_samples({1, 48000, noise}), {.position = Vec3{0, 0, 4}});
    const test::EarSignals ears = test::render_ears(engine, 0.4);
    EXPECT_NEAR(test::band_energy_db(ears.left, 0, 24000), test::band_energy_db(noise, 0, 24000) - 12.04, 0.05)
        << frames;
    EXPECT_EQ(test::peak(ears.right), 0);
    EXPECT_LT(distance(own->direction, {1, 0, 0}), 1e-4);
  }
}

TEST(OwnSpatializer, OneThatCannotStartIsLoggedOnceAndTheBuiltInEarsPlay) {
  std::vector<std::string> lines;
  Engine engine{{.air = false, .log = [&](LogLevel, std::string_view line) { lines.emplace_back(line); }}};
  engine.set_spatializer(OutputMode::steam, std::make_shared<LeftEarOnly>(256, false));
  engine.set_mode(OutputMode::steam);
  Engine built_in{{.mode = OutputMode::hrtf, .air = false}};
  test::render_ears(engine, 0.2);
  test::render_ears(built_in, 0.2);
  EXPECT_LT(
      test::largest_difference(test::click_from(engine, {1, 0, 0}).left, test::click_from(built_in, {1, 0, 0}).left),
      1e-6);
  ASSERT_EQ(lines.size(), 1U);
  EXPECT_NE(lines[0].find("the licence has run out"), std::string::npos);
}

}  // namespace
}  // namespace knell
