#include <gtest/gtest.h>

#include "support/rig.hpp"

namespace knell::test {

TEST(Categories, VolumesMultiplyAndHoldFromTheFirstSample) {
  Rig rig;
  const Category weapons{"weapons"};
  rig.engine.set_volume(weapons, 0.5F);
  rig.engine.set_player_volume(weapons, 0.5F);
  rig.engine.set_volume(Category::master, 0.5F);
  rig.engine.play(looping_level(), {.category = weapons});
  const Signal left = rig.run(0.1).left();
  EXPECT_EQ(largest_difference(left, Signal(left.size(), 0.0625F)), 0);
  EXPECT_EQ(rig.engine.categories().back(), weapons);
}

TEST(Categories, AFadeIsEvenAndAMutedSoundKeepsItsPlace) {
  Rig rig;
  const Voice voice = rig.engine.play(mono_sound(Signal(48000 * 4, 0.5F)), {.category = Category::music});
  rig.engine.set_volume(Category::music, 0, 1);
  EXPECT_NEAR(rig.run(1.2).left()[36000], 0.125, 1e-3);
  EXPECT_EQ(rig.engine.stats().mixed, 0);
  rig.run(0.8);
  rig.engine.set_volume(Category::music, 1);
  EXPECT_EQ(rig.run(0.2).left().back(), 0.5F);
  EXPECT_NEAR(rig.engine.playback_position(voice), 2.2, 0.02);
}

TEST(Categories, TheMenuKeepsSoundingWhileTheGameIsPausedOrSlowed) {
  Rig rig;
  const Voice game = rig.engine.play(looping_tone(400), {.pan = -1});
  rig.engine.play(looping_tone(400), {.pan = 1, .category = Category::ui});
  rig.engine.set_pitch(Category::master, 0.5F);
  const Take slow = rig.run(0.4);
  EXPECT_NEAR(dominant_hz(slow.left()), 200, 0.5);
  EXPECT_NEAR(dominant_hz(slow.right()), 400, 0.5);
  rig.engine.pause(Category::master);
  const Take paused = rig.run(0.4);
  EXPECT_EQ(peak(between(paused.left(), 0.05, 0.4)), 0);
  EXPECT_NEAR(peak(paused.right()), 0.5, 1e-3);
  EXPECT_NEAR(rig.engine.playback_position(game), 0.2, 1e-6);
}

TEST(Categories, StoppingOneLeavesTheOthers) {
  Rig rig;
  const Voice music = rig.engine.play(looping_level(), {.category = Category::music});
  const Voice effect = rig.engine.play(looping_level());
  rig.engine.stop(Category::effects);
  EXPECT_TRUE(rig.engine.is_playing(music));
  EXPECT_FALSE(rig.engine.is_playing(effect));
  rig.engine.stop(Category::master);
  EXPECT_EQ(peak(rig.run(0.1).interleaved), 0);
}

TEST(Categories, TheLowPassIsAButterworthAndComesOffCleanly) {
  for (const auto& [hz, expected_db] : {std::pair{100, 0.0}, {1000, -3.0}, {4000, -24.5}}) {
    Rig rig;
    rig.engine.set_low_pass(Category::effects, 1000);
    rig.engine.play(looping_tone(hz));
    EXPECT_NEAR(db(fit_tone(between(rig.run(0.2).left(), 0.1, 0.2), hz).amplitude / 0.5), expected_db, 0.2);
    rig.engine.set_low_pass(Category::effects, std::nullopt, 0.1F);
    rig.run(0.8);
    EXPECT_EQ(largest_difference(rig.run(0.1).left(), sine(hz, 0.1)), 0);
  }
}

TEST(Categories, TheMeterReadsPeakAndRms) {
  Rig rig;
  rig.engine.set_volume(Category::music, 0.5F);
  const Voice voice = rig.engine.play(looping_tone(1000), {.category = Category::music});
  rig.run(0.5);
  EXPECT_NEAR(rig.engine.level(Category::music).peak, 0.25, 1e-3);
  EXPECT_NEAR(rig.engine.level(Category::master).rms, 0.1768, 2e-3);
  EXPECT_EQ(rig.engine.level(Category::effects).peak, 0);
  rig.engine.stop(voice);
  rig.run(0.5);
  EXPECT_LT(rig.engine.level(Category::music).rms, 0.005);
}

TEST(Categories, DuckingKeepsToItsDepthAttackAndRelease) {
  Rig rig;
  rig.engine.set_ducking(Category::music, {.by = Category::voice, .depth_db = 12, .attack = 0.2F, .release = 0.4F});
  rig.engine.play(looping_level(), {.pan = -1, .category = Category::music});
  rig.engine.play(mono_sound(sine(300, 0.5)), {.pan = 1, .start_frame = 9600, .category = Category::voice});
  const Signal music = rig.run(1.3).left();
  const auto db_at = [&](double time) { return db(between(music, time, 2)[0] / 0.5); };
  EXPECT_EQ(db_at(0.19), 0);
  EXPECT_NEAR(db_at(0.3), -6, 0.4);
  EXPECT_NEAR(db_at(0.6), -12, 0.01);
  EXPECT_NEAR(db_at(0.95), -6, 0.4);
  EXPECT_EQ(db_at(1.2), 0);
}

TEST(Categories, AnEffectSeesOnlyItsBusAndIsKeptUntilTheMixerLetsGo) {
  struct Invert final : Effect {
    void process(std::span<float* const> channels, std::size_t frames) override {
      for (float* channel : channels)
        for (std::size_t i = 0; i < frames; ++i) channel[i] = -channel[i];
    }
  };
  Rig rig;
  auto effect = std::make_shared<Invert>();
  const std::weak_ptr<Invert> watch = effect;
  rig.engine.set_effect(Category::music, std::move(effect));
  rig.engine.play(looping_level(0.5F), {.category = Category::music});
  rig.engine.play(looping_level(0.125F));
  EXPECT_EQ(rig.run(0.1).left().back(), -0.375F);
  rig.engine.set_effect(Category::music, nullptr);
  rig.engine.update(0);
  rig.engine.update(0);
  EXPECT_FALSE(watch.expired());
  EXPECT_EQ(rig.run(0.1).left().back(), 0.625F);
  EXPECT_TRUE(watch.expired());
}

}  // namespace knell::test
