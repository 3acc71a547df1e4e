#include <gtest/gtest.h>

#include "knell/random.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

/// Moving sounds at many pitches in a hall, with starts and stops on the way.
Signal busy_scene(std::size_t block_frames, OutputMode mode) {
  Rig rig{{.mode = mode, .voices = 12}};
  rig.block_frames = block_frames;
  rig.engine.acoustics().set_room(RoomPreset::hall);
  Random random{5};
  const std::array sounds{mono_sound(white_noise(0.3, 44100, 0.2F), 44100, {.pitch_randomness = 0.1F}),
                          mono_sound(white_noise(0.2, 22050, 0.2F), 22050, {.loop = true})};
  std::vector<Voice> voices;
  const auto somewhere = [&] { return Vec3{random.uniform(-9, 9), 1, random.uniform(-9, 9)}; };
  return rig
      .run(0.7,
           [&](double) {
             voices.push_back(rig.engine.play(sounds[random.below(2)],
                                              {.position = somewhere(), .pitch = std::exp2(random.uniform(-2, 4))}));
             rig.engine.set_position(voices[random.below(static_cast<std::uint32_t>(voices.size()))], somewhere());
           })
      .interleaved;
}

}  // namespace

TEST(Output, IsTheSameBytesForAnyBlockSize) {
  for (const auto mode : {OutputMode::stereo, OutputMode::hrtf}) {
    const Signal usual = busy_scene(800, mode);
    EXPECT_GT(rms(usual), 0.01);
    for (const std::size_t block : {1, 37, 128, 480}) EXPECT_EQ(largest_difference(busy_scene(block, mode), usual), 0);
  }
}

TEST(Output, IsAlikeOnEveryInstructionSet) {
  const Signal best = busy_scene(800, OutputMode::stereo);
  for (const char* name : {"avx2", "sse4", "scalar"}) {
    ASSERT_TRUE(limit_instruction_set(name));
    EXPECT_LT(largest_difference(busy_scene(800, OutputMode::stereo), best), 1e-4) << instruction_set();
  }
  EXPECT_TRUE(limit_instruction_set("avx512"));
  EXPECT_FALSE(limit_instruction_set("mmx"));
}

TEST(Output, ALoudToneIsHeldWithinOneWithoutDistortion) {
  for (const double hz : {30, 100, 997, 7001}) {
    Rig rig;
    rig.engine.play(looping_tone(hz, 2), {.pan = 0.5F});
    const Take take = rig.run(1);
    EXPECT_LE(peak(take.interleaved), 1);
    const ToneFit left = fit_tone(between(take.left(), 0.2, 1), hz),
                  right = fit_tone(between(take.right(), 0.2, 1), hz);
    EXPECT_GT(right.sinad_db, 40) << hz;
    EXPECT_GT(right.amplitude, 0.9);
    EXPECT_NEAR(left.amplitude / right.amplitude, std::sqrt(0.5), 1e-4);
  }
}

TEST(Output, TheLimiterComesBackToExactlyOne) {
  Rig rig;
  rig.engine.play(looping_level(0.89F));
  rig.engine.play(mono_sound(Signal(100, 1e5F)), {.start_frame = 4800});
  const Signal left = rig.run(1.2).left();
  EXPECT_EQ(left[4800 - 257], 0.89F);
  EXPECT_LE(peak(left), 1);
  EXPECT_LT(largest_kink(between(left, 0.11, 1.2)), 1e-3);
  EXPECT_EQ(left.back(), 0.89F);
}

TEST(Output, ADeepBoomFarPastFullScaleMakesNoClick) {
  Random random{3};
  for (int boom = 0; boom < 24; ++boom) {
    const double hz = random.uniform(25, 90), attack = random.uniform(0.01F, 0.2F), height = random.uniform(1.5F, 8);
    Signal samples = sine(hz, 0.6, 48000, height);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const double time = static_cast<double>(i) / 48000;
      samples[i] *= smoothstep(static_cast<float>(std::min({1.0, time / attack, (0.6 - time) / 0.3})));
    }
    Rig rig;
    rig.engine.play(mono_sound(samples), {.start_frame = 1000 + random.below(128)});
    const Signal left = rig.run(0.7).left();
    EXPECT_LE(peak(left), 1);
    EXPECT_GT(peak(left), 0.9);
    Signal treble(left.size());
    for (const double centre : {2000, 4000, 8000})
      std::ranges::transform(treble, octave_band(left, centre), treble.begin(), std::plus{});
    EXPECT_LT(db(peak(treble)), -64) << hz << " Hz, " << attack << " s, " << height;
  }
}

TEST(Output, ANarrowRangeBringsLoudAndQuietTogether) {
  const auto level_db = [](double amplitude) {
    Rig rig;
    rig.engine.set_narrow_range(true);
    rig.engine.play(looping_tone(500, amplitude));
    return rms_db(between(rig.run(1).left(), 0.5, 1));
  };
  EXPECT_NEAR(level_db(0.008), rms_db(sine(500, 1, 48000, 0.008)) + 6, 0.1);
  EXPECT_NEAR(level_db(0.8) - level_db(0.08), 20.0 / 3, 0.3);
}

TEST(Output, ASurroundModeIsPannedForAHostWithFewerChannels) {
  Rig rig{{.air = false}};
  rig.engine.set_mode(OutputMode::surround_7_1);
  rig.engine.play(looping_hum(), {.position = Vec3{-1, 0, 0}});
  Signal stereo(9600);
  rig.engine.render_offline(stereo);
  EXPECT_NEAR(peak(between(channel(stereo, 0), 0.05, 0.1)), 0.5, 1e-5);
  EXPECT_EQ(stereo[9599], 0);
}

}  // namespace knell::test
