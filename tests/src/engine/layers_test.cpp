#include <gtest/gtest.h>

#include <numbers>

#include "clicks.hpp"

namespace knell::test {
namespace {

Sound with_curves(const Sound& sound, SoundCurves curves) {
  SoundSettings settings = sound.settings();
  settings.curves = std::move(curves);
  return sound.with(std::move(settings));
}

Curves curve(const char* parameter, std::vector<Curve::Point> points) { return {{parameter, std::move(points)}}; }

TEST(Curve, RunsStraightOrInOctavesAndIsLevelBeyond) {
  const Curve curve{"x", {{0, 100}, {2, 1600}}};
  EXPECT_EQ(curve.at(-1), 100);
  EXPECT_EQ(curve.at(1), 850);
  EXPECT_FLOAT_EQ(curve.at(1, CurveKind::low_pass), 400);
  EXPECT_EQ(curve.at(3, CurveKind::low_pass), 1600);
  EXPECT_EQ(Parameter{"RPM"}, Parameter{"rpm"});
}

TEST(Curve, OneOutOfOrderFailsItsSound) {
  const Status loaded = click({.name = "car", .curves = {.pitch = curve("rpm", {{2, 1}, {1, 2}})}}).preload();
  ASSERT_FALSE(loaded);
  EXPECT_NE(loaded.error().message.find("pitch.rpm: point 2 is out of order"), std::string::npos);
}

TEST(Layers, AreOneVoiceWithEachDelayedToTheSample) {
  Rig rig{{.voices = 1}};
  const Sound inner = Sound::layers({click({.delay = 0.01}), click({.volume_db = -6, .delay = 0.3})}, {.delay = 0.1});
  const Voice voice = rig.engine.play(Sound::layers({click(), inner}));
  const Signal out = run_unevenly(rig.engine, 0.6, 1);
  EXPECT_EQ(clicks_in(out), (Frames{0, 5280, 19200}));
  EXPECT_NEAR(out[19200], 0.25 * gain_from_db(-6), 1e-6);
  EXPECT_EQ(rig.engine.stats().started, 1U);
  EXPECT_EQ(rig.engine.stats().peak_mixed, 1);
  EXPECT_FALSE(rig.engine.is_playing(voice));
}

TEST(Layers, AreTrimmedAndFaded) {
  Signal ramp(48000);
  for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<float>(i) / 96000;
  Rig rig;
  rig.engine.play(mono_sound(ramp, 48000, {.trim = Interval{0.25, 0.5}}));
  const Signal trimmed = rig.run(0.5).left();
  EXPECT_EQ(trimmed[0], ramp[12000]);
  EXPECT_EQ(trimmed[11999], ramp[23999]);
  EXPECT_EQ(trimmed[12000], 0);

  // The whole's fade-out belongs to its end, and leaves an early layer alone.
  Rig faded;
  faded.engine.play(Sound::layers({steady(0.25F, 1, {.fade_in = 0.2}), click()}, {.fade_out = 0.4}));
  const Signal out = faded.run(1.1).left();
  EXPECT_NEAR(out[0], 0.25, 1e-3);
  EXPECT_NEAR(out[4800], 0.25 * std::numbers::sqrt2 / 2, 1e-3);
  EXPECT_EQ(out[24000], 0.25F);
  EXPECT_NEAR(out[38400], 0.25 * std::numbers::sqrt2 / 2, 1e-3);
}

TEST(Layers, ATrimThatLeavesNothingIsReportedOnce) {
  Rig rig;
  const Sound shot = steady(0.25F, 1, {.name = "shot", .trim = Interval{10, 600}});
  rig.engine.play(shot);
  rig.engine.play(shot);
  rig.engine.play(Sound::layers({click(), steady(0.25F, 1)}, {.trim = Interval{0.5, 1}}));
  rig.run(0.1);
  EXPECT_EQ(rig.log, std::vector<std::string>{"shot: its trim, in seconds, starts past its end"});
}

TEST(Layers, AreFilteredByTheTightestCutoff) {
  const auto level_db = [](double hz, SoundSettings settings) {
    Rig rig;
    settings.loop = true;
    rig.engine.play(Sound::layers({looping_tone(hz).with(settings)}, {.low_pass = 4000.0F}));
    return db(fit_tone(between(rig.run(0.3).left(), 0.1, 0.3), hz).amplitude / 0.5);
  };
  EXPECT_NEAR(level_db(500, {.low_pass = 500.0F}), -3.01, 0.1);
  EXPECT_NEAR(level_db(4000, {.low_pass = 9000.0F}), -3.01, 0.1);
  EXPECT_NEAR(level_db(100, {.high_pass = 400.0F}), -24.1, 0.2);
}

TEST(Layers, ASilentOneComesBackInStepThroughSlowMotion) {
  Rig rig;
  const Signal noise = white_noise(1, 48000, 0.2F);
  Signal opposite = noise;
  for (float& sample : opposite) sample = -sample;
  const Sound cancels = mono_sound(opposite, 48000, {.curves = {.blend = curve("in", {{0, 0}, {1, 1}})}});
  rig.engine.play(Sound::layers({mono_sound(noise), cancels}, {.loop = true}));
  rig.run(0.3);
  rig.engine.set_pitch(Category::master, 0.5F, 0.2F);
  EXPECT_GT(rms(rig.run(1).left()), 0.05);
  rig.engine.set_parameter("in", 1);
  EXPECT_LT(rms(between(rig.run(0.4).left(), 0.2, 0.4)), 1e-3);
}

TEST(Layers, PastTheirBudgetTheQuietestVoicesGiveWay) {
  Rig rig{{.voices = 8}};
  const Sound thick = Sound::layers(std::vector(32, looping_level(0.001F)));
  const Voice quiet = rig.engine.play(thick, {.volume = 0.1F});
  for (int i = 0; i < 2; ++i) rig.engine.play(thick);
  EXPECT_NEAR(rig.run(0.1).left().back(), 0.064, 1e-5);
  EXPECT_TRUE(rig.engine.is_playing(quiet));
}

TEST(Layers, OwnSamplesAreTheirMix) {
  const Result<Samples> mix = Sound::layers({steady(0.75F, 0.1), steady(0.5F, 0.1, {.delay = 0.05})}).samples();
  ASSERT_TRUE(mix);
  ASSERT_EQ(mix->interleaved.size(), 7200U);
  EXPECT_EQ(mix->interleaved[0], 0.75F);
  EXPECT_EQ(mix->interleaved[3000], 1.25F);
}

TEST(Layers, OneThatFailsIsReportedAndTheRestPlay) {
  Rig rig;
  const Sound gun = Sound::layers({Sound::failed({"far.wav: no such file"}), click({.delay = 0.01})}, {.loop = true});
  for (const std::uint64_t start : {0, 100}) rig.engine.play(gun, {.start_frame = start});
  EXPECT_EQ(clicks_in(rig.run(1.0 / 60).left()), (Frames{480, 580}));
  EXPECT_EQ(rig.log, std::vector<std::string>{"far.wav: no such file"});
}

TEST(Layers, TooManyOrTooDeepIsAnError) {
  EXPECT_FALSE(Sound::layers(std::vector(max_sound_layers + 1, click())).preload());
  Sound deep = click();
  for (std::size_t depth = 0; depth < max_sound_nesting; ++depth) deep = Sound::layers({deep});
  EXPECT_TRUE(deep.preload());
  EXPECT_FALSE(Sound::layers({deep}).preload());
}

TEST(Parameters, BlendKeepsThePowerThroughASweepAndAJump) {
  for (const float seconds : {1.0F, 0.0F}) {
    Rig rig;
    const auto side = [](float left, float right, Curves blend) {
      return Sound::from_samples({2, 48000, {left, right, left, right}}, {.curves = {.blend = std::move(blend)}});
    };
    rig.engine.play(Sound::layers(
        {side(0.5F, 0, curve("x", {{0, 1}, {1, 0}})), side(0, 0.5F, curve("x", {{0, 0}, {1, 1}}))}, {.loop = true}));
    rig.run(0.1);
    rig.engine.set_parameter("x", 1, seconds);
    const Take take = rig.run(1.2);
    const Signal left = take.left(), right = take.right();
    double least = 1, most = 0;
    for (std::size_t i = 0; i < left.size(); ++i) {
      least = std::min<double>(least, std::hypot(left[i], right[i]));
      most = std::max<double>(most, std::hypot(left[i], right[i]));
    }
    EXPECT_GT(db(least / 0.5), -0.3) << seconds;
    EXPECT_LT(db(most / 0.5), 0.3) << seconds;
    EXPECT_LT(largest_kink(left), 1e-3) << seconds;
    EXPECT_EQ(left.back(), 0);
    EXPECT_EQ(right.back(), 0.5F);
  }
}

TEST(Parameters, AVoicesOwnWinsAndSeveralCombine) {
  Rig rig;
  const Sound car = with_curves(looping_tone(400), {.volume_db = {{"rpm", {{0, -6}}}, {"load", {{0, -6}, {1, 0}}}},
                                                    .pitch = curve("rpm", {{1500, 0.5F}, {6000, 2}})});
  rig.engine.set_parameter("rpm", 6000);
  const Voice voice = rig.engine.play(car);
  EXPECT_NEAR(fit_tone(rig.run(0.2).left(), 800).amplitude, 0.5 * gain_from_db(-12), 1e-3);
  rig.engine.set_parameter(voice, "rpm", 3000, 0.2F);
  EXPECT_EQ(rig.engine.parameter(voice, "rpm"), 6000);
  const Signal out = rig.run(0.5).left();
  EXPECT_NEAR(dominant_hz(between(out, 0.3, 0.5)), 400, 0.5);
  EXPECT_LT(largest_kink(out), 0.002);
  EXPECT_EQ(rig.engine.parameter("rpm"), 6000);
}

TEST(Parameters, TheEngineSuppliesDistanceAndSpeed) {
  Rig rig;
  const Sound sound = with_curves(looping_tone(400), {.pitch = curve("speed", {{0, 1}, {20, 2}})});
  const Voice voice = rig.engine.play(sound, {.position = Vec3{0, 0, -5}, .doppler = false});
  const Take take =
      rig.run(1, [&](double time) { rig.engine.set_position(voice, {0, 0, static_cast<float>(-5 - 10 * time)}); });
  EXPECT_NEAR(dominant_hz(between(take.left(), 0.5, 1)), 600, 2);
  EXPECT_NEAR(rig.engine.parameter(voice, Parameter::distance), 14.83, 0.01);
}

TEST(Fades, ACrossfadeKeepsItsPower) {
  Rig rig;
  const Voice old = rig.engine.play(looping_level(), {.pan = -1});
  rig.run(0.1);
  rig.engine.stop(old, 1);
  rig.engine.play(looping_level(), {.pan = 1, .fade_in = 1});
  const Take take = rig.run(1.1);
  const Signal left = take.left(), right = take.right();
  for (std::size_t i = 0; i < left.size(); i += 100) ASSERT_NEAR(db(std::hypot(left[i], right[i]) / 0.5), 0, 0.05) << i;
}

TEST(Loops, ACrossfadeHidesTheSeam) {
  const auto kink = [](double crossfade) {
    Rig rig;
    rig.engine.play(mono_sound(sine(101.3, 0.2), 48000, {.loop = true, .loop_crossfade = crossfade}));
    return largest_kink(rig.run(1).left());
  };
  EXPECT_GT(kink(0), 0.1);
  EXPECT_LT(kink(0.05), 0.001);
}

}  // namespace
}  // namespace knell::test
