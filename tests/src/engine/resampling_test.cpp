#include <gtest/gtest.h>

#include <cmath>
#include <iostream>
#include <numbers>

#include "knell/random.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

/// A looped tone from 0.1 s to 1.2 s, so that it holds the loop's seam at any pitch from 0.85 up.
Signal resampled_tone(double hz, int clip_rate, float pitch, int output_rate = 48000) {
  Rig rig{{.rate = output_rate}};
  rig.engine.play(looping_tone(hz, 0.5, clip_rate), {.pitch = pitch});
  const Signal left = rig.run(1.2).left();
  return {left.begin() + output_rate / 10, left.end()};
}

}  // namespace

TEST(Resampling, TonesUpToTenKilohertzAreCleanAndFlat) {
  for (const float pitch : {0.7F, 1.0F, 1.2F, 1.5F}) {
    for (const double hz : {100, 1000, 3000, 5000, 7000, 8500, 10000}) {
      const ToneFit fit = fit_tone(resampled_tone(hz, 44100, pitch), hz * pitch);
      EXPECT_GT(fit.sinad_db, 65) << hz << " Hz at pitch " << pitch;
      EXPECT_NEAR(db(fit.amplitude / 0.5), 0, 0.5) << hz << " Hz at pitch " << pitch;
    }
  }
}

TEST(Resampling, AClipsHighestTonesGainNoFalseOnesAtAnyPitch) {
  Random random{7};
  double worst = -200;
  for (int trial = 0; trial < 150; ++trial) {
    const int rate = trial % 3 == 0 ? 22050 : 44100;
    const float pitch = trial < 30 ? 1 : std::exp2(random.uniform(-1, 3.6F));
    const double hz =
        10 * std::round(random.uniform(0.025F, 0.0453F) * static_cast<float>(rate) / std::max(pitch, 1.0F));
    Rig rig;
    rig.engine.play(looping_tone(hz, 0.5, rate), {.pitch = pitch});
    Signal heard = rig.run(0.18).left();
    heard.erase(heard.begin(), heard.end() - 8192);
    for (std::size_t i = 0; i < heard.size(); ++i)
      heard[i] *= static_cast<float>(std::pow(std::sin(std::numbers::pi * static_cast<double>(i) / 8192), 4));
    const double tone = hz * pitch, whole = db(0.5 * std::sqrt(8192 * 35 / 256.0));
    const double above = tone + 100 < 20000 ? band_energy_db(heard, tone + 100, 20000) : -200;
    const double level = std::max(band_energy_db(heard, 0, tone - 100), above) - whole;
    EXPECT_LT(level, -55) << hz << " Hz in " << rate << " at pitch " << pitch;
    worst = std::max(worst, level);
  }
  std::cout << "False tones: " << worst << " dB\n";
}

TEST(Resampling, AQuietPassageIsAsCleanAsALoudOneOnEveryInstructionSet) {
  for (const char* name : {"scalar", "sse4", "avx2", "avx512"}) {
    ASSERT_TRUE(limit_instruction_set(name));
    for (const float pitch : {0.6F, 1.25F, 1.9F}) {
      for (const double hz : {200, 8000}) {
        Signal passage = sine(hz, 1, 44100, 0.008);
        passage[100] = 0.8F;
        Rig rig;
        rig.engine.play(mono_sound(passage, 44100), {.pitch = pitch});
        const ToneFit fit = fit_tone(between(rig.run(0.4).left(), 0.2, 0.4), hz * pitch);
        EXPECT_GT(fit.sinad_db, 69) << name << " " << hz << " Hz at pitch " << pitch;
        EXPECT_NEAR(db(fit.amplitude / 0.008), 0, 0.05);
      }
    }
  }
}

TEST(Resampling, MoreLoopsThanThePageCacheHoldsStayClean) {
  Rig rig;
  for (int i = 0; i < 48; ++i)
    rig.engine.play(mono_sound(sine(1000, 2, 44100, 0.01), 44100, {.loop = true}), {.offset = 0.01 * i});
  EXPECT_GT(fit_tone(between(rig.run(3).left(), 0.1, 3), 1000).sinad_db, 69);
}

TEST(Resampling, LowRateClipsAreCleanNearTheTopOfTheirBand) {
  for (const auto& [hz, rate] : {std::pair{8000, 22050}, {10000, 32000}, {3000, 8000}, {4000, 11025}}) {
    const ToneFit fit = fit_tone(resampled_tone(hz, rate, 1), hz);
    EXPECT_GT(fit.sinad_db, 60) << hz << " Hz in " << rate;
    EXPECT_NEAR(db(fit.amplitude / 0.5), 0, 0.5) << hz << " Hz in " << rate;
  }
}

TEST(Resampling, WhatIsPitchedPastTheOutputsBandDoesNotAlias) {
  for (const auto& [hz, pitch] : {std::pair{15000, 2.0F}, {10000, 3.0F}, {8000, 4.0F}, {15000, 7.3F}, {2000, 16.0F}})
    EXPECT_LT(rms_db(resampled_tone(hz, 44100, pitch)) - db(0.5 / std::sqrt(2)), -55) << hz << " Hz at " << pitch;
}

TEST(Resampling, NoPitchFoldsAnyToneFromPastTheBandBackIntoHearing) {
  Random random{5};
  for (int trial = 0; trial < 80; ++trial) {
    const float pitch = std::exp2(random.uniform(1, 4));
    const double hz = 10 * std::round(random.uniform(2850 / pitch, 2200));
    const Signal folded = resampled_tone(hz, 44100, pitch);
    const double alias_hz = dominant_hz(folded);
    EXPECT_TRUE(rms_db(folded) - db(0.5 / std::sqrt(2)) < -55 || alias_hz > 20000)
        << hz << " Hz at " << pitch << " folds to " << alias_hz << " Hz, at " << rms_db(folded) << " dB";
  }
}

TEST(Resampling, AnyRateAndPitchKeepsAToneCleanThroughItsLoop) {
  Random random{3};
  for (int trial = 0; trial < 24; ++trial) {
    constexpr std::array clip_rates{8000, 22050, 44100, 48000, 96000, 192000};
    constexpr std::array output_rates{22050, 44100, 48000, 96000};
    const int clip_rate = clip_rates[random.below(6)], output_rate = output_rates[random.below(4)];
    const float pitch = std::exp2(random.uniform(0, 4));
    const ToneFit fit = fit_tone(resampled_tone(300, clip_rate, pitch, output_rate), 300.0 * pitch, output_rate);
    EXPECT_GT(fit.sinad_db, 65) << clip_rate << " to " << output_rate << " at pitch " << pitch;
    EXPECT_NEAR(db(fit.amplitude / 0.5), 0, 0.1);
  }
}

TEST(Resampling, AGlideFromTheLowestPitchToTheHighestIsSeamless) {
  Rig rig;
  const Voice voice = rig.engine.play(looping_tone(100, 0.5, 44100), {.pitch = min_pitch});
  const Take take = rig.run(4, [&](double time) {
    rig.engine.set_pitch(voice, min_pitch * std::pow(max_pitch / min_pitch, static_cast<float>(time / 3.9)));
  });
  // The tone never passes 1.6 kHz, so anything far above that is a seam.
  const Signal high = octave_band(take.left(), 16000);
  EXPECT_LT(db(peak(between(high, 0.1, 3.9)) / 0.5), -60);
  EXPECT_NEAR(dominant_hz(between(take.left(), 3.95, 4)), 1600, 10);
}

TEST(Resampling, ASuddenPitchChangeDoesNotClick) {
  for (const auto& [from, to] : {std::pair{1.0F, 16.0F}, {16.0F, 0.01F}, {1.0F, 1.001F}, {3.0F, 1.0F}}) {
    Rig rig;
    const Voice voice = rig.engine.play(looping_tone(50), {.pitch = from});
    const Take take = rig.run(0.5, [&](double time) { rig.engine.set_pitch(voice, time < 0.2 ? from : to); });
    // A clean 800 Hz tone of this level has 0.0055.
    EXPECT_LT(largest_kink(between(take.left(), 0.1, 0.5)), 0.012) << from << " to " << to;
  }
}

}  // namespace knell::test
