#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "support/rig.hpp"

namespace knell::test {

TEST(Playback, AFlatSoundAtTheOutputsRateIsCopiedExactlyFromItsStartFrame) {
  const Signal noise = white_noise(0.1);
  for (const std::uint64_t start : {0, 1, 127, 1000, 30001}) {
    Rig rig;
    rig.engine.play(mono_sound(noise), {.start_frame = start});
    const Take take = rig.run(0.8);
    Signal expected(take.left().size());
    std::ranges::copy(noise, expected.begin() + static_cast<std::ptrdiff_t>(start));
    EXPECT_EQ(largest_difference(take.left(), expected), 0) << start;
    EXPECT_EQ(largest_difference(take.right(), expected), 0) << start;
  }
}

TEST(Playback, AResampledSoundIsSilentUntilItsStartFrame) {
  Rig rig;
  rig.engine.play(mono_sound(Signal(441, 0.5F), 44100), {.start_frame = 1003});
  const Signal left = rig.run(0.1).left();
  EXPECT_DOUBLE_EQ(onset(left, 0), 1003.0 / 48000);
  EXPECT_NEAR(left[1003], 0.5, 0.05);
}

TEST(Playback, ALateStartPlaysAtOnceAndWhole) {
  Rig rig;
  rig.run(0.4);
  const Signal noise = white_noise(0.05);
  rig.engine.play(mono_sound(noise), {.start_frame = 5});
  EXPECT_EQ(largest_difference(between(rig.run(0.1).left(), 0, 0.05), noise), 0);
}

TEST(Playback, ALoudSoundIsPlayingUntilItsLastFrameHasBeenRendered) {
  for (std::size_t frames = 4800; frames < 5300; frames += 31) {
    Engine engine;
    const Voice voice = engine.play(mono_sound(Signal(frames, 0.9F)));
    constexpr std::size_t block = 48;
    Signal out(2 * block);
    for (engine.update(0.001); engine.is_playing(voice); engine.update(0.001)) engine.render(out);
    EXPECT_GE(engine.clock(), frames);
    EXPECT_LT(engine.clock(), frames + 256 + 128 + block);  // A track rings out for two quanta.
  }
}

TEST(Playback, ALoopRepeatsItsRangeToTheSample) {
  const Signal noise = white_noise(0.02);
  Rig rig;
  rig.engine.play(mono_sound(noise, 48000, {.loop = true, .loop_start = 100 / 48000.0, .loop_end = 337 / 48000.0}));
  const Signal left = rig.run(0.2).left();
  for (std::size_t i = 0; i < left.size(); ++i) ASSERT_EQ(left[i], noise[i < 337 ? i : 100 + (i - 337) % 237]) << i;
}

TEST(Playback, SurroundSoundsFoldDownInWavOrder) {
  const std::array<std::pair<float, float>, 6> expected{
      {{1, 0}, {0, 1}, {0.7071F, 0.7071F}, {0, 0}, {0.7071F, 0}, {0, 0.7071F}}};
  for (int speaker = 0; speaker < 6; ++speaker) {
    Samples samples{6, 48000, Signal(6 * 2400)};
    for (std::size_t i = speaker; i < samples.interleaved.size(); i += 6) samples.interleaved[i] = 0.5F;
    Rig rig;
    rig.engine.play(Sound::from_samples(samples));
    const Take take = rig.run(0.04);
    EXPECT_NEAR(take.left()[500], 0.5 * expected[speaker].first, 1e-4);
    EXPECT_NEAR(take.right()[500], 0.5 * expected[speaker].second, 1e-4);
  }
}

TEST(Playback, AVoiceEndsOnceWithANoticeAndItsHandleGoesStale) {
  Rig rig;
  const Voice voice = rig.engine.play(mono_sound(white_noise(0.2)));
  std::vector<double> ended_at;
  rig.run(0.5, [&](double time) {
    if (std::ranges::count(rig.engine.ended(), voice) > 0) ended_at.push_back(time);
    EXPECT_EQ(rig.engine.is_playing(voice), ended_at.empty());
  });
  ASSERT_EQ(ended_at.size(), 1U);
  EXPECT_NEAR(ended_at[0], 0.22, 0.02);

  const Voice next = rig.engine.play(looping_level());
  ASSERT_EQ(next.index, voice.index);
  rig.engine.stop(voice);
  rig.engine.set_volume(voice, 0);
  EXPECT_EQ(rig.run(0.1).left().back(), 0.5F);
}

TEST(Playback, NoControlClicks) {
  using Control = void (*)(Engine&, Voice);
  const std::array<Control, 11> controls{[](Engine& engine, Voice voice) { engine.stop(voice); },
                                         [](Engine& engine, Voice voice) { engine.stop(voice, 0.001F); },
                                         [](Engine& engine, Voice voice) { engine.pause(voice); },
                                         [](Engine& engine, Voice voice) { engine.seek(voice, 0.5025); },
                                         [](Engine& engine, Voice voice) { engine.set_volume(voice, 0.1F); },
                                         [](Engine& engine, Voice voice) { engine.set_pan(voice, 1); },
                                         [](Engine& engine, Voice voice) { engine.set_muffling(voice, 0.1F); },
                                         [](Engine& engine, Voice) { engine.set_muted(Category::effects, true); },
                                         [](Engine& engine, Voice) { engine.pause(Category::master); },
                                         [](Engine& engine, Voice) { engine.set_low_pass(Category::effects, 100); },
                                         [](Engine& engine, Voice) { engine.set_narrow_range(true); }};
  for (std::size_t i = 0; i < controls.size(); ++i) {
    Rig rig;
    const Voice voice = rig.engine.play(looping_tone(101));
    int frame = 0;
    const Take take = rig.run(0.5, [&](double) {
      if (++frame == 11) controls[i](rig.engine, voice);
    });
    // A cut would give up to 0.5; the tone itself gives 0.0001.
    EXPECT_LT(largest_kink(take.left()), 0.002) << "control " << i;
  }
}

TEST(Playback, AStopIsSilentWithinATenthOfASecondUnlessAFadeIsAsked) {
  Rig rig;
  const Voice quick = rig.engine.play(looping_level(), {.pan = -1});
  const Voice slow = rig.engine.play(looping_level(), {.pan = 1});
  rig.run(0.4);
  rig.engine.stop(quick);
  rig.engine.stop(slow, 1);
  EXPECT_FALSE(rig.engine.is_playing(quick));
  const Take take = rig.run(1.2);
  EXPECT_EQ(peak(between(take.left(), 0.03, 1.2)), 0);
  EXPECT_NEAR(take.right()[24000], std::sqrt(0.125), 0.002);
  EXPECT_EQ(peak(between(take.right(), 1.01, 1.2)), 0);
  EXPECT_FALSE(rig.engine.is_playing(slow));
}

TEST(Playback, AVolumeFadeRunsOnWhileTheGameStalls) {
  Rig rig;
  rig.engine.play(looping_level(), {.fade_in = 1});
  rig.engine.update(0);
  Signal out(2 * 48000);
  rig.engine.render(out);
  EXPECT_EQ(out[0], 0);
  EXPECT_NEAR(out[48000], std::sqrt(0.125), 1e-3);
}

TEST(Playback, PauseKeepsThePlaceAndSeekLandsOnTheSample) {
  const Signal noise = white_noise(2);
  Rig rig;
  const Voice voice = rig.engine.play(mono_sound(noise));
  rig.run(0.4);
  rig.engine.pause(voice);
  EXPECT_EQ(peak(between(rig.run(0.4).left(), 0.05, 0.4)), 0);
  EXPECT_TRUE(rig.engine.is_paused(voice));
  EXPECT_NEAR(rig.engine.playback_position(voice), 0.4, 1e-9);
  rig.engine.resume(voice);
  EXPECT_EQ(largest_difference(between(rig.run(0.4).left(), 0.05, 0.4), between(noise, 0.45, 0.8)), 0);
  rig.engine.seek(voice, 1.5);
  EXPECT_EQ(largest_difference(between(rig.run(0.4).left(), 0.05, 0.4), between(noise, 1.55, 1.9)), 0);
}

TEST(Playback, PitchRandomnessIsDrawnOnceFromTheSeedAndLaterChangesMultiplyIt) {
  const Sound tone = looping_tone(1000).with({.loop = true, .pitch_randomness = 0.2F});
  const auto pitches = [&](std::uint64_t seed) {
    Rig rig{{.seed = seed}};
    const Voice voice = rig.engine.play(tone);
    const double first = dominant_hz(rig.run(0.2).left());
    rig.engine.set_pitch(voice, 2);
    rig.run(0.1);
    return std::pair{first, dominant_hz(rig.run(0.2).left())};
  };
  double lowest = 1000, highest = 1000;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const auto [first, doubled] = pitches(seed);
    EXPECT_NEAR(first, 1000, 200.5);
    EXPECT_NEAR(doubled / first, 2, 0.002);
    lowest = std::min(lowest, first);
    highest = std::max(highest, first);
  }
  EXPECT_GT(highest - lowest, 200);
  EXPECT_EQ(pitches(5), pitches(5));
}

TEST(Playback, VariationsNeverRepeatAndAllAreUsed) {
  const Sound steps =
      Sound::variations({mono_sound(Signal(400, 0.1F)), mono_sound(Signal(400, 0.2F)), mono_sound(Signal(400, 0.3F))});
  Rig rig;
  const Signal left = rig.run(1, [&](double) { rig.engine.play(steps); }).left();
  std::set<float> seen;
  for (std::size_t at = 1000; at < left.size(); at += 800) {
    EXPECT_NE(left[at], left[at - 800]);
    seen.insert(left[at]);
  }
  EXPECT_EQ(seen, (std::set{0.1F, 0.2F, 0.3F}));
}

TEST(Playback, VariationsGiveTheirChoicesWarningsAndEachIsLoggedOnce) {
  const Sound cut = mono_sound(Signal(100), 48000, {.name = "b.wav"}).with_warning("cut short");
  const Sound steps = Sound::variations({mono_sound(Signal(100)), cut}, {.name = "steps"}).with_warning("odd key");
  EXPECT_TRUE(std::ranges::equal(steps.warnings(), std::vector<std::string>{"b.wav: cut short", "odd key"}));
  Rig rig;
  for (int i = 0; i < 4; ++i) rig.engine.play(steps);
  rig.run(0.1);
  EXPECT_EQ(rig.log, (std::vector<std::string>{"steps: odd key", "b.wav: cut short"}));
}

TEST(Playback, ASoundKeepsToItsCopiesAndItsGap) {
  Rig rig;
  const Sound two = looping_level(0.1F).with({.loop = true, .max_copies = 2});
  const std::array voices{rig.engine.play(two), rig.engine.play(two), rig.engine.play(two)};
  EXPECT_NEAR(rig.run(0.1).left().back(), 0.2, 1e-6);
  EXPECT_FALSE(rig.engine.is_playing(voices[0]));

  const Sound spaced = mono_sound(Signal(10, 0.1F), 48000, {.min_gap = 0.25F});
  int played = 0;
  rig.run(1, [&](double) { played += rig.engine.play(spaced) ? 1 : 0; });
  EXPECT_EQ(played, 4);
}

TEST(Playback, DroppingOrReplacingASoundLeavesItsVoiceAlone) {
  Rig rig;
  Sound sound = looping_level(0.25F);
  const Sound copy = sound;
  rig.engine.play(sound, {.pan = -1});
  sound.replace_with(looping_level(0.5F));
  rig.engine.play(copy, {.pan = 1});
  sound = {};
  const Take take = rig.run(0.1);
  EXPECT_EQ(take.left().back(), 0.25F);
  EXPECT_EQ(take.right().back(), 0.5F);
}

TEST(Playback, AFailedSoundIsSilentAndLoggedOnceByName) {
  Rig rig;
  const Sound broken = Sound::from_samples({1, 5, {0.5F}}, {.name = "Coin"});
  const Take take = rig.run(0.1, [&](double) { rig.engine.play(broken); });
  EXPECT_EQ(peak(take.interleaved), 0);
  ASSERT_EQ(rig.log.size(), 1U);
  EXPECT_EQ(rig.log[0], "Coin: a rate of 5 Hz is outside the limits of 1000 to 768000");
  EXPECT_EQ(broken.preload().error().message, rig.log[0]);
}

TEST(Playback, NothingThatIsNotFiniteReachesTheOutput) {
  struct Poison final : Effect {
    void process(std::span<float* const> channels, std::size_t /*frames*/) override { channels[0][5] = NAN; }
  };
  Rig rig;
  rig.engine.play(looping_level(0.25F), {.category = Category::music});
  rig.engine.play(mono_sound({0, NAN, INFINITY, 0}, 44100, {.loop = true}), {.position = Vec3{1, 0, -5}});
  const Voice far = rig.engine.play(looping_level(0), {.position = Vec3{3e38F, -3e38F, 0}, .falloff = Falloff::none});
  rig.engine.set_effect(Category::effects, std::make_shared<Poison>());
  const Take take = rig.run(0.2, [&](double) {
    rig.engine.set_position(far, {NAN, 0, 0});
    rig.engine.set_listener({.position = {0, INFINITY, 0}});
    rig.engine.set_volume(Category::music, NAN);
  });
  EXPECT_EQ(largest_difference(take.interleaved, Signal(take.interleaved.size(), 0.25F)), 0);
  EXPECT_EQ(rig.log.size(), 1U);
}

TEST(Playback, WithNoDeviceUpdatesMixSoThatSoundsEnd) {
  Rig rig;
  rig.engine.set_mix_in_update(true);
  const Voice voice = rig.engine.play(mono_sound(white_noise(0.5)));
  for (int frame = 0; frame < 70; ++frame) {
    EXPECT_EQ(rig.engine.is_playing(voice), frame <= 35) << frame;
    rig.engine.update(1.0 / 70);
  }
  EXPECT_EQ(rig.engine.clock(), 48000U);
}

TEST(Playback, SoundsThatWaitASecondForAnUpdateAreReportedOnce) {
  Rig rig;
  rig.engine.play(looping_level());
  Signal out(48000);
  for (std::size_t half_second = 1; half_second <= 4; ++half_second) {
    rig.engine.render(out);
    rig.engine.service();
    EXPECT_EQ(rig.log.size(), half_second < 2 ? 0U : 1U);
  }
}

TEST(Playback, AStalledDeviceLosesNoStop) {
  Rig rig{{.voices = 4}};
  const Voice first = rig.engine.play(looping_level());
  rig.run(0.1);
  rig.engine.stop(first);
  for (int frame = 0; frame < 2000; ++frame) {
    const Voice voice = rig.engine.play(looping_level());
    rig.engine.update(0.016);
    rig.engine.stop(voice);
  }
  EXPECT_EQ(peak(between(rig.run(0.2).left(), 0.05, 0.2)), 0);
  EXPECT_EQ(rig.engine.stats().playing, 0);
}

}  // namespace knell::test
