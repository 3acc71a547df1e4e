#include <gtest/gtest.h>

#include "support/rig.hpp"

namespace knell::test {

TEST(Budget, ANewSoundTakesTheQuietestVoiceOrIsDropped) {
  Rig rig{{.voices = 2}};
  const Sound hum = mono_sound(sine(100, 2));
  const Voice loud = rig.engine.play(hum, {.volume = 0.8F}), quiet = rig.engine.play(hum, {.volume = 0.2F});
  rig.run(0.1);
  const Voice faint = rig.engine.play(hum, {.volume = 0.1F});
  rig.run(0.1);
  EXPECT_FALSE(rig.engine.is_playing(faint));
  EXPECT_TRUE(rig.engine.is_playing(quiet));

  const Voice middling = rig.engine.play(hum, {.position = Vec3{0, 0, -4}});
  EXPECT_LT(largest_kink(between(rig.run(0.1).left(), 0.005, 0.1)), 1e-3);
  EXPECT_FALSE(rig.engine.is_playing(quiet));
  EXPECT_TRUE(rig.engine.is_playing(loud) && rig.engine.is_playing(middling));
  const VoiceStats stats = rig.engine.stats();
  EXPECT_EQ(std::tuple(stats.started, stats.stolen, stats.dropped, stats.peak_mixed), std::tuple(4U, 1U, 1U, 2));
}

TEST(Budget, PriorityComesBeforeLoudness) {
  Rig rig{{.voices = 1}};
  rig.engine.play(looping_level(0.01F), {.category = Category::music});
  rig.engine.play(looping_level(0.5F));
  EXPECT_EQ(rig.run(0.1).left().back(), 0.01F);
  rig.engine.play(looping_level(0.001F), {.priority = 2});
  EXPECT_EQ(rig.run(0.1).left().back(), 0.001F);
}

TEST(Budget, ASoundScheduledForLaterStealsNothingUntilThen) {
  Rig rig{{.voices = 1}};
  rig.engine.play(looping_level(0.125F));
  rig.engine.play(mono_sound(Signal(4800, 0.5F)), {.start_frame = 24001});
  const Signal left = rig.run(0.8).left();
  EXPECT_EQ(left[20000], 0.125F);
  EXPECT_DOUBLE_EQ(onset(left, 0.2), 24001.0 / 48000);
  EXPECT_EQ(left.back(), 0.125F);
}

TEST(Budget, ALongSoundThatLosesItsVoiceKeepsItsPlaceAndFadesBackIn) {
  const Signal noise = white_noise(5, 48000, 0.1F);
  Rig rig{{.voices = 1}};
  rig.engine.play(mono_sound(noise));
  rig.engine.play(mono_sound(Signal(24000, 0.5F)), {.start_frame = 9600});
  const Signal left = rig.run(1.2).left();
  EXPECT_EQ(largest_difference(between(left, 0.3, 0.6), Signal(14400, 0.5F)), 0);
  EXPECT_EQ(largest_difference(between(left, 0.8, 1.2), between(noise, 0.8, 1.2)), 0);
}

TEST(Budget, OfTenThousandEmittersTheNearestAreMixed) {
  Rig rig{{.voices = 32}};
  const Sound hum = looping_tone(100, 0.01);
  std::vector<Voice> voices(10000);
  for (std::size_t i = 0; i < voices.size(); ++i)
    voices[i] = rig.engine.play(hum, {.position = Vec3{2 + 0.05F * static_cast<float>(i), 0, 0}});
  double expected = 0;
  for (int i = 0; i < 32; ++i) expected += 0.01 / (2 + 0.05 * i);
  EXPECT_NEAR(peak(rig.run(0.25).right()), expected, 1e-3);
  EXPECT_EQ(rig.engine.stats().mixed, 32);
  EXPECT_EQ(rig.engine.stats().playing, 10000);
  EXPECT_NEAR(rig.engine.playback_position(voices.back()), rig.engine.playback_position(voices.front()), 1e-9);
}

TEST(Budget, PastTheLastEmitterAPlayIsRefusedWithOneWarning) {
  Rig rig{{.emitters = 2}};
  for (int i = 0; i < 5; ++i) EXPECT_EQ(static_cast<bool>(rig.engine.play(looping_level())), i < 2);
  EXPECT_EQ(rig.log.size(), 1U);
  EXPECT_EQ(rig.engine.stats().dropped, 3U);
}

TEST(Budget, ARefusedPlayLeavesOlderCopiesAndTheMinimumGapAlone) {
  Rig rig{{.emitters = 1}};
  SoundSettings settings{.loop = true};
  settings.max_copies = 1;
  const Sound single = Sound::from_samples({1, 48000, Signal(480, 0.1F)}, settings);
  const Voice first = rig.engine.play(single);
  EXPECT_FALSE(rig.engine.play(single));
  settings.min_gap = 10;
  const Sound spaced = Sound::from_samples({1, 48000, Signal(480, 0.1F)}, settings);
  EXPECT_FALSE(rig.engine.play(spaced));
  rig.run(0.1);
  EXPECT_TRUE(rig.engine.is_playing(first));

  rig.engine.stop(first);
  rig.run(0.1);
  EXPECT_TRUE(rig.engine.play(spaced));
}

TEST(Cues, AreGivenWhateverTheVolumeAndEachBeginsOnce) {
  Rig rig;
  rig.engine.set_volume(Category::master, 0);
  rig.engine.play(looping_level(), {.position = Vec3{4, 0, 0}, .start_frame = 4800, .caption = "Radio"});
  int began = 0;
  rig.run(0.3, [&](double time) {
    began += static_cast<int>(rig.engine.began().size());
    EXPECT_TRUE(time > 0.09 || rig.engine.cues().empty());
  });
  EXPECT_EQ(began, 1);
  ASSERT_EQ(rig.engine.cues().size(), 1U);
  const Cue cue = rig.engine.cues()[0];
  EXPECT_EQ(cue.caption, "Radio");
  EXPECT_NEAR(cue.loudness, 0.125, 1e-4);
  EXPECT_EQ(cue.direction, (Vec3{1, 0, 0}));
}

}  // namespace knell::test
