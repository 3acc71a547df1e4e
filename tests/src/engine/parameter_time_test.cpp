// When a parameter's change is heard: on its frame, and in the time of what it belongs to.

#include <gtest/gtest.h>

#include "clicks.hpp"
#include "knell/mix.hpp"

namespace knell::test {
namespace {

Curve over_x(float at_0, float at_1) { return {"x", {{0, at_0}, {1, at_1}}}; }

/// The first frame that differs if x goes to 1 at `frame`.
std::int64_t first_change(const SoundCurves& curves, const BusSettings& bus, std::uint64_t frame, float seconds) {
  const auto render = [&](float value) {
    Rig rig;
    EXPECT_TRUE(rig.engine.bus(Category::effects).set(bus));
    rig.engine.play(mono_sound(white_noise(0.3, 48000, 0.1F), 48000, {.curves = curves}));
    rig.engine.set_parameter("x", value, seconds, {.frame = frame});
    return rig.run(0.25).left();
  };
  const Signal still = render(0), changed = render(1);
  return std::ranges::mismatch(still, changed, [](float a, float b) { return std::abs(a - b) < 2e-7F; }).in1 -
         still.begin();
}

TEST(TimedChange, OfAFilterOrABusStartsOnItsFrame) {
  const std::pair<SoundCurves, BusSettings> cases[]{
      {{.low_pass = {over_x(8000, 300)}}, {}}, {{.high_pass = {over_x(100, 5000)}}, {}},
      {{}, {.volume_db = over_x(0, -30)}},     {{}, {.low_pass = over_x(20000, 300)}},
      {{}, {.high_pass = over_x(100, 5000)}},  {{}, {.eq = {{.gain_db = over_x(0, 12)}}}},
  };
  Random random{1};
  for (const auto& [curves, bus] : cases) {
    for (const float seconds : {0.0F, 0.0F, 0.1F}) {
      const std::int64_t frame = 4000 + random.below(4000);
      const std::int64_t late = first_change(curves, bus, static_cast<std::uint64_t>(frame), seconds) - frame;
      EXPECT_TRUE(late >= 0 && late <= 2) << late << " frames late at " << frame;
    }
  }
}

TEST(TimedChange, OfPitchLeavesASoundWhereItsFrameSays) {
  // The ramp shows its place. An even glide from 1 to 2 over 240 frames is as good as a jump in the middle of them,
  // less half a quantum, since each is played at the speed of its end.
  Signal ramp(48000);
  for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<float>(i) / 96000;
  for (const bool of_bus : {false, true}) {
    for (const std::uint64_t frame : {5000, 6789, 8191}) {
      Rig rig;
      ASSERT_TRUE(rig.engine.bus(Category::master).set({.pitch = over_x(1, of_bus ? 2 : 1)}));
      const Voice voice = rig.engine.play(mono_sound(ramp, 48000, {.curves = {.pitch = {over_x(1, of_bus ? 1 : 2)}}}));
      rig.engine.set_parameter("x", 1, 0, {.frame = frame});
      const Signal out = rig.run(0.3).left();
      EXPECT_NEAR(out[12000] * 96000, 24000 - static_cast<double>(frame) - (120 - 64), 10) << of_bus << ' ' << frame;
      if (!of_bus) continue;
      EXPECT_NEAR(rig.engine.bus(Category::effects).time(), rig.engine.playback_position(voice), 1e-5);
    }
  }
}

TEST(TimedChange, FollowsItsBeatThroughAPauseThatComesJustBeforeIt) {
  Rig rig;
  Signal beats(48000);
  beats[24000] = 0.25F;
  const Voice music = rig.engine.play(mono_sound(beats, 48000, {.bpm = 120}), {.pan = -1});
  rig.engine.play(steady(0.5F, 1, {.curves = {.blend = {over_x(0, 1)}}}), {.pan = 1});
  rig.engine.set_parameter("x", 1, 0, {Boundary::beat, music, 100});
  rig.run(0.4);
  rig.engine.pause(Category::effects);
  rig.run(0.5);
  rig.engine.resume(Category::effects);
  const Take take = rig.run(0.2);
  EXPECT_EQ(clicks_in(take.right(), 1e-6F).at(0), clicks_in(take.left()).at(0) + 1);
}

TEST(TimedChange, TwoOfOneParameterComeInTheOrderOfTheirFrames) {
  Rig rig;
  rig.engine.play(steady(0.5F, 1, {.curves = {.blend = {over_x(0, 1)}}}));
  rig.engine.set_parameter("x", 0, 0, {.frame = 6000});
  rig.engine.set_parameter("x", 1, 0, {.frame = 3000});
  const Frames heard = clicks_in(rig.run(0.3).left(), 1e-6F);
  EXPECT_EQ(heard.at(0), 3001U);
  EXPECT_NEAR(static_cast<double>(heard.back()), 6240, 128);
}

TEST(Ramp, OfAVoiceStandsStillAndStretchesWithIt) {
  for (const bool whole_bus : {false, true}) {
    Rig rig;
    const Voice voice = rig.engine.play(steady(0.5F, 3, {.curves = {.volume_db = {over_x(0, -20)}}}));
    rig.engine.set_parameter(voice, "x", 1, 1);
    rig.run(0.25);
    whole_bus ? rig.engine.pause(Category::master) : rig.engine.pause(voice);
    rig.run(1);
    whole_bus ? rig.engine.resume(Category::master) : rig.engine.resume(voice);
    EXPECT_NEAR(db(rig.run(0.25).left().back() / 0.5), -10, 0.1);
    rig.engine.set_pitch(Category::effects, 0.5F);
    rig.run(0.5);
    EXPECT_NEAR(rig.engine.parameter(voice, "x"), 0.75, 0.015);
  }
}

TEST(Ramp, OfTheEngineWaitsWithTheMasterUnlessItCameWithThePause) {
  Rig rig;
  rig.engine.play(steady(0.5F, 3, {.curves = {.volume_db = {over_x(0, -20)}}}));
  rig.engine.set_parameter("x", 1, 1);
  rig.run(0.25);
  rig.engine.set_parameter("menu", 1, 0.3F);
  rig.engine.pause(Category::master);
  rig.run(1);
  EXPECT_EQ(rig.engine.parameter("menu"), 1);
  rig.engine.resume(Category::master);
  EXPECT_NEAR(db(rig.run(0.25).left().back() / 0.5), -10, 0.1);
}

TEST(Edit, ReachesTheCurvesOfALoopAndTheNextRepeats) {
  Rig rig;
  const auto engine_sound = [](float top) {
    return looping_tone(400).with({.loop = true, .curves = {.pitch = {over_x(1, top)}}});
  };
  Sound car = engine_sound(2), gun = click({.repeat = Interval{0.1}});
  rig.engine.set_parameter("x", 1);
  rig.engine.play(car, {.pan = -1});
  rig.engine.play(gun, {.pan = 1});
  EXPECT_NEAR(dominant_hz(rig.run(0.3).left()), 800, 1);
  for (const float top : {1.5F, 0.5F}) {
    car.replace_with(engine_sound(top));
    gun.replace_with(Sound::layers({click({}, top / 4)}, {.repeat = Interval{0.05}}));
    EXPECT_LT(largest_kink(rig.run(0.5).left()), 0.007);  // The tone itself has up to 0.0055.
    const Take take = rig.run(0.2);
    EXPECT_NEAR(dominant_hz(take.left()), 400 * top, 1);
    EXPECT_EQ(clicks_in(take.right()).size(), 4U);
    EXPECT_EQ(peak(take.right()), top / 4);
  }
}

}  // namespace
}  // namespace knell::test
