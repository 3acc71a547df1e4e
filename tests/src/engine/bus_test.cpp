#include <gtest/gtest.h>

#include <numbers>

#include "knell/acoustics.hpp"
#include "knell/mix.hpp"
#include "knell/random.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

const Category radio{"voice/radio"};

/// What a bus with these settings does to a tone, in decibels.
double bus_gain_db(const BusSettings& settings, double hz, double amplitude = 0.05) {
  Rig rig;
  EXPECT_TRUE(rig.engine.bus(Category::effects).set(settings));
  rig.engine.play(looping_tone(hz, amplitude));
  return db(fit_tone(between(rig.run(0.5).left(), 0.3, 0.5), hz).amplitude / amplitude);
}

Sound one_sample(float height) { return mono_sound(Signal{height}); }

}  // namespace

TEST(BusTree, WhatAParentDoesHoldsForItsChildren) {
  Rig rig;
  const Voice line = rig.engine.play(looping_level(), {.category = Category{"voice/radio/far"}});
  const Voice other = rig.engine.play(looping_level(0.125F), {.category = Category{"voiceless"}});
  rig.engine.set_player_volume(Category::voice, 0.5F);
  rig.engine.set_volume(radio, 0.5F);
  EXPECT_EQ(rig.run(0.1).left().back(), 0.25F);
  EXPECT_NEAR(rig.engine.level(Category::voice).peak, 0.125, 1e-6);
  rig.engine.pause(Category::voice);
  EXPECT_EQ(rig.run(0.1).left().back(), 0.125F);
  EXPECT_NEAR(rig.engine.bus(radio).time(), 0.1, 0.003);
  rig.engine.stop(Category::voice);
  EXPECT_FALSE(rig.engine.is_playing(line));
  EXPECT_TRUE(rig.engine.is_playing(other));
}

TEST(BusTree, ABusWithItsOwnTimePlaysThroughTheMastersPause) {
  Rig rig;
  ASSERT_TRUE(rig.engine.bus(Category::music).set({.own_time = true}));
  for (const auto& [name, level] : {std::pair{"music", 0.25F}, {"ui/menu", 0.125F}, {"effects", 0.5F}})
    rig.engine.play(looping_level(level), {.category = Category{name}});
  rig.engine.pause(Category::master);
  EXPECT_EQ(rig.run(0.1).left().back(), 0.375F);
}

TEST(BusTree, ACategoryPastTheLimitPlaysInItsParent) {
  Rig rig;
  for (std::size_t i = 0; i < max_categories; ++i) rig.engine.bus(Category{std::to_string(i)});
  EXPECT_EQ(rig.engine.bus(radio).name(), Category::voice);
  EXPECT_EQ(rig.log.size(), 1U);
}

TEST(BusChain, FiltersAndBandsGiveTheirTextbookGains) {
  EXPECT_NEAR(bus_gain_db({.high_pass = 400}, 400), -3.01, 0.02);
  EXPECT_NEAR(bus_gain_db({.high_pass = 400}, 100), -24.1, 0.05);
  EXPECT_NEAR(bus_gain_db({.low_pass = 3000}, 3000), -3.01, 0.02);
  const BusSettings bell{.eq = {{.hz = 1000, .gain_db = 12, .q = std::numbers::sqrt2_v<float>}}};
  EXPECT_NEAR(bus_gain_db(bell, 1000), 12, 0.02);
  EXPECT_NEAR(bus_gain_db(bell, 707), 6, 0.05);
  for (const auto& [shape, on, off] : {std::tuple{EqShape::low_shelf, 50, 15000}, {EqShape::high_shelf, 15000, 50}}) {
    const BusSettings shelf{.eq = {{}, {.shape = shape, .hz = 1000, .gain_db = -9}}};
    EXPECT_NEAR(bus_gain_db(shelf, on), -9, 0.02);
    EXPECT_NEAR(bus_gain_db(shelf, 1000), -4.5, 0.02);
    EXPECT_NEAR(bus_gain_db(shelf, off), 0, 0.02);
  }
}

TEST(BusChain, DriveAddsOddHarmonicsAndKeepsTheLevel) {
  Rig rig;
  ASSERT_TRUE(rig.engine.bus(Category::effects).set({.drive = 8}));
  rig.engine.play(looping_tone(500, 0.25));
  const Signal left = rig.run(0.2).left();
  EXPECT_NEAR(peak(left), 0.25, 0.002);
  EXPECT_GT(db(fit_tone(left, 1500).amplitude / 0.25), -20);
  EXPECT_LT(db(fit_tone(left, 1000).amplitude / 0.25), -70);
}

TEST(BusChain, TheCompressorKeepsToItsThresholdRatioAndMakeUp) {
  const BusSettings settings{.compressor = BusCompressor{.threshold_db = -30, .ratio = 4, .makeup_db = 3}};
  const auto amplitude = [](float rms_db) { return gain_from_db(rms_db) * std::numbers::sqrt2; };
  EXPECT_NEAR(bus_gain_db(settings, 750, amplitude(-40)), 3, 0.02);
  EXPECT_NEAR(bus_gain_db(settings, 750, amplitude(-10)), 3 - 15, 0.02);
}

TEST(BusChain, EchoesComeToTheSampleWaitThroughAPauseAndGoWithAStop) {
  for (const bool stopped : {false, true}) {
    Rig rig;
    ASSERT_TRUE(rig.engine.bus(radio).set({.delay = BusDelay{.time = 0.3F, .feedback = 0.5F, .wet = 0.25F}}));
    rig.engine.play(one_sample(0.5F), {.category = radio});
    const Signal left = rig.run(0.7).left();
    EXPECT_EQ(left[0], 0.5F);
    EXPECT_EQ(left[14400], 0.125F);
    EXPECT_EQ(left[28800], 0.0625F);
    rig.engine.pause(Category::master);
    EXPECT_EQ(peak(rig.run(2.5).left()), 0);
    if (stopped) rig.engine.stop(Category::master);
    rig.engine.resume(Category::master);
    EXPECT_NEAR(onset(rig.run(0.3).left(), 0.01), stopped ? -1 : 0.2, 0.02);
  }
}

TEST(BusChain, AParentsFilterHoldsForItsChildsReverbAndForNoOther) {
  const auto tail_db = [](Category category, float cutoff) {
    Rig rig;
    rig.engine.acoustics().set_room(RoomPreset::hall);
    EXPECT_TRUE(rig.engine.bus(Category::voice).set({.high_pass = cutoff}));
    rig.engine.play(mono_sound(white_noise(0.05)), {.position = Vec3{0, 0, -2}, .category = category});
    return band_energy_db(between(rig.run(0.6).left(), 0.2, 0.6), 450, 550);
  };
  // Two poles, two octaves down.
  EXPECT_NEAR(tail_db(radio, 2000) - tail_db(radio, 0), -24.2, 1);
  EXPECT_EQ(tail_db(Category::effects, 2000), tail_db(Category::effects, 0));
}

TEST(BusChain, EffectsRunInOrder) {
  struct Line final : Effect {
    Line(float times, float plus) : gain(times), offset(plus) {}
    void process(std::span<float* const> channels, std::size_t frames) override {
      for (float* channel : channels)
        for (std::size_t i = 0; i < frames; ++i) channel[i] = channel[i] * gain + offset;
    }
    float gain, offset;
  };
  Rig rig;
  Bus bus = rig.engine.bus(Category::effects);
  const auto first = std::make_shared<Line>(1, 0.25F);
  ASSERT_TRUE(bus.add_effect(first));
  ASSERT_TRUE(bus.add_effect(std::make_shared<Line>(0.5F, 0)));
  rig.engine.play(looping_level());
  EXPECT_EQ(rig.run(0.1).left().back(), 0.375F);
  bus.remove_effect(first.get());
  EXPECT_EQ(rig.run(0.1).left().back(), 0.25F);
}

TEST(BusChain, NumbersFollowParametersAndDecibelsAdd) {
  Rig rig;
  BusSettings settings{.low_pass = Curve{"underwater", {{0, 20000}, {1, 200}}}};
  settings.volume_db.curves = {{"underwater", {{0, 0}, {1, -8}}}, {"menu", {{0, 0}, {1, -5}}}};
  ASSERT_TRUE(rig.engine.bus(Category::effects).set(settings));
  rig.engine.play(looping_tone(2000));
  EXPECT_EQ(largest_difference(rig.run(0.1).left(), sine(2000, 0.1)), 0);
  rig.engine.set_parameter("underwater", 0.5F);
  rig.engine.set_parameter("menu", 1);
  EXPECT_NEAR(db(fit_tone(between(rig.run(0.4).left(), 0.3, 0.4), 2000).amplitude / 0.5), -3.01 - 4 - 5, 0.02);
}

TEST(BusChain, NumbersFollowTheListenersSpeedAndIndoors) {
  Rig rig;
  BusSettings settings;
  settings.volume_db.curves = {{Parameter::indoors, {{0, 0}, {1, -8}}}, {Parameter::speed, {{0, 0}, {20, -6}}}};
  ASSERT_TRUE(rig.engine.bus(Category::effects).set(settings));
  rig.engine.play(looping_tone(2000), {.reverb_send = 0.0F});
  const auto gain_db = [&] { return db(fit_tone(between(rig.run(1).left(), 0.9, 1), 2000).amplitude / 0.5); };
  EXPECT_NEAR(gain_db(), 0, 0.1);
  rig.engine.acoustics().set_room(RoomPreset::padded_room);
  EXPECT_NEAR(gain_db(), -8, 0.1);
  rig.engine.set_listener({.velocity = Vec3{10, 0, 0}});
  EXPECT_NEAR(gain_db(), -11, 0.1);
}

TEST(Ducking, GoesAsDeepAsTheOtherBusIsLoud) {
  for (const auto& [rms_db, depth_db] : {std::pair{-10.0F, 12.0}, {-25.0F, 12.0}, {-35.0F, 6.0}, {-45.0F, 0.0}}) {
    Rig rig;
    ASSERT_TRUE(rig.engine.bus(Category::music).set({.duck = {{.by = radio}}}));
    rig.engine.set_player_volume(Category::voice, 0.5F);
    rig.engine.play(looping_tone(750, 2 * gain_from_db(rms_db) * std::numbers::sqrt2), {.category = radio});
    rig.run(0.3);
    EXPECT_NEAR(rig.engine.bus(Category::music).ducked_db(), depth_db, 0.05);
  }
}

TEST(Ducking, AGuardFarAwayLeavesTheMusicAlone) {
  for (const auto& [metres, depth_db] : {std::pair{2.0F, 12.0}, {60.0F, 0.0}}) {
    Rig rig;
    rig.engine.set_ducking(Category::music, {});
    rig.engine.play(looping_level(0.25F), {.category = Category::music});
    rig.engine.play(looping_tone(300), {.position = Vec3{metres, 0, 0}, .category = Category::voice});
    EXPECT_NEAR(db(rig.run(0.3).left().back() / 0.25), -depth_db, 0.1);
  }
}

TEST(Mix, AnyChangeOfSettingsGlidesAndAnEmptyMixLeavesNoTrace) {
  Random random{7};
  const auto hz = [&] { return 100 * std::exp2(random.uniform(0, 7)); };
  const auto any_settings = [&] {
    BusSettings settings{.volume_db = random.uniform(-20, 0)};
    if (random.below(2) == 0) settings.high_pass = hz();
    if (random.below(2) == 0) settings.low_pass = hz();
    if (random.below(3) == 0) settings.drive = random.uniform(0, 2);
    for (std::uint32_t band = random.below(4); band > 0; --band)
      settings.eq.push_back(
          {static_cast<EqShape>(random.below(3)), hz(), random.uniform(-12, 4), random.uniform(0.5F, 2)});
    if (random.below(2) == 0) settings.compressor = BusCompressor{.threshold_db = random.uniform(-40, -10)};
    if (random.below(2) == 0) settings.delay = BusDelay{.time = random.uniform(0.01F, 0.1F), .feedback = 0.2F};
    return settings;
  };
  Rig rig;
  rig.engine.play(looping_tone(100, 0.25), {.category = radio});
  Signal left = rig.run(0.1).left();
  for (int change = 0; change < 40; ++change) {
    ASSERT_TRUE(rig.engine.set_mix({.categories = {{change % 3 == 0 ? Category::voice : radio, any_settings()}}}));
    const Signal more = rig.run(0.1).left();
    left.insert(left.end(), more.begin(), more.end());
  }
  // The tone's own curvature is 4e-5.
  EXPECT_LT(largest_kink(left), 3e-4);
  ASSERT_TRUE(rig.engine.set_mix({}));
  rig.run(1.9);
  EXPECT_LT(largest_difference(rig.run(0.1).left(), sine(100, 0.1, 48000, 0.25)), 1e-6);
}

TEST(Mix, AFaultyOneIsNamedAndChangesNothing) {
  Rig rig;
  ASSERT_TRUE(rig.engine.set_mix({.categories = {{Category::effects, {.volume_db = -6}}}}));
  const auto error_of = [&](const BusSettings& settings) {
    return rig.engine.set_mix({.categories = {{Category::effects, {}}, {radio, settings}}}).error().message;
  };
  EXPECT_TRUE(
      error_of({.drive = Curve{"x", {{1, 0}, {0, 1}}}}).starts_with("voice/radio: drive: x: point 2 is out of order"));
  EXPECT_TRUE(error_of({.duck = {{.by = Category::voice}}}).starts_with("voice/radio: duck: a cycle"));
  EXPECT_EQ(error_of({.pitch = NAN}), "voice/radio: pitch: is not finite");
  Mix crowded;
  for (std::size_t i = 0; i < max_categories; ++i) crowded.categories.push_back({Category{std::to_string(i)}});
  EXPECT_EQ(rig.engine.set_mix(crowded).error().message, "an engine takes at most 64 categories");
  EXPECT_EQ(rig.engine.bus(Category::effects).settings().volume_db, -6);
  EXPECT_EQ(rig.engine.categories().size(), built_in_categories.size());
}

TEST(Mix, ANameThatNothingDefinesIsReportedOnceWithTheNearest) {
  Rig rig;
  rig.engine.play(one_sample(0), {.category = Category{"before_any_mix"}});
  ASSERT_TRUE(
      rig.engine.set_mix({.categories = {{radio, {.drive = Curve{"underwater", {{0, 1}}}}}}, .parameters = {"load"}}));
  const Sound car = one_sample(0).with({.curves = {.pitch = {{"rpm", {{0, 1}}}}}});
  rig.run(0.1, [&](double) {
    for (const char* name : {"rpm", "load", "underwater", "underwatr"}) rig.engine.set_parameter(name, 1);
    for (const char* name : {"voice", "voice/radio", "voice/raido"}) rig.engine.play(car, {.category = Category{name}});
  });
  EXPECT_EQ(rig.log,
            (std::vector<std::string>{
                R"(the mix has no category "voice/raido"; did you mean "voice/radio"?)",
                R"(neither the mix nor a loaded sound has the parameter "underwatr"; did you mean "underwater"?)"}));
}

}  // namespace knell::test
