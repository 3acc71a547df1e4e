#include <gtest/gtest.h>

#include <numbers>

#include "knell/random.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

Sound tick() {
  Signal samples(480);
  samples[0] = 0.1F;
  return mono_sound(samples);
}

std::vector<std::size_t> ticks_in(const Signal& signal) {
  std::vector<std::size_t> frames;
  for (std::size_t i = 0; i < signal.size(); ++i)
    if (signal[i] > 0.01F) frames.push_back(i);
  return frames;
}

}  // namespace

TEST(BusTime, ShotsThatWaitThroughAPauseKeepTheirSpacing) {
  for (const double before : {0.0, 0.05, 0.15}) {
    Rig rig;
    for (std::uint64_t i = 1; i <= 5; ++i) rig.engine.play(tick(), {.start_frame = 4800 * i});
    const std::size_t fired = ticks_in(rig.run(before).left()).size();
    rig.engine.pause(Category::master);
    EXPECT_EQ(peak(rig.run(1).left()), 0);
    rig.engine.resume(Category::master);
    const std::vector<std::size_t> frames = ticks_in(rig.run(1).left());
    ASSERT_EQ(fired + frames.size(), 5U);
    EXPECT_NEAR(static_cast<double>(frames.back()), 24000 - before * 48000, 128);
    for (std::size_t i = 1; i < frames.size(); ++i) EXPECT_EQ(frames[i] - frames[i - 1], 4800U);
  }
}

TEST(BusTime, AStopAtAFrameWaitsThroughAPause) {
  Rig rig;
  const Voice voice = rig.engine.play(looping_level());
  rig.engine.stop(voice, 0, {.frame = 24000});
  rig.run(0.1);
  rig.engine.pause(Category::master);
  rig.run(1);
  rig.engine.resume(Category::master);
  rig.run(0.35);
  EXPECT_TRUE(rig.engine.is_playing(voice));
  rig.run(0.15);
  EXPECT_FALSE(rig.engine.is_playing(voice));
}

TEST(BusTime, AWaitingLayerEntersOnTheBeatWhateverPausesAndSlowMotionCameFirst) {
  // Two ramps that show their place: the second joins the first a second in.
  Signal ramp(96000);
  for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = (static_cast<float>(i) - 48000) / 192000;
  const Sound whole = mono_sound(ramp), rest = mono_sound(Signal(ramp.begin() + 48000, ramp.end()));
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Rig rig;
    Random random{seed};
    rig.engine.play(whole, {.pan = -1, .category = Category::music});
    rig.engine.play(rest, {.pan = 1, .start_frame = 48000, .category = Category::music});
    for (int change = 0; change < 3; ++change) {
      rig.run(0.1);
      rig.engine.set_pitch(Category::master, random.uniform(0.3F, 1.5F), random.uniform(0, 0.05F));
      rig.run(0.1);
      rig.engine.pause(Category::music);
      rig.run(0.1);
      rig.engine.resume(Category::music);
    }
    rig.run(0.05);
    rig.engine.set_pitch(Category::master, 1);
    const Take take = rig.run(1);
    const Signal first = take.left(), second = take.right();
    const auto entry = std::ranges::find_if(second, [](float sample) { return sample > 1e-4F; }) - second.begin();
    ASSERT_LT(entry, std::ssize(second));
    EXPECT_NEAR(first[entry] * 192000, second[entry] * 192000, 1) << seed;
  }
}

TEST(BusTime, AFadeOutWaitsThroughAPauseAndStretchesInSlowMotion) {
  Rig rig;
  const Voice voice = rig.engine.play(looping_level());
  rig.run(0.1);
  rig.engine.stop(voice, 1);
  rig.run(0.5);
  rig.engine.pause(Category::effects);
  rig.run(1);
  rig.engine.set_pitch(Category::effects, 0.5F);
  rig.engine.resume(Category::effects);
  EXPECT_NEAR(rig.run(0.5).left().back(), 0.5 * std::cos(0.375 * std::numbers::pi), 0.003);
  rig.run(0.6);
  EXPECT_FALSE(rig.engine.is_playing(voice));
}

}  // namespace knell::test
