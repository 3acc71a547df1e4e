// The loudness meter and the true-peak ceiling, against libebur128 and EBU Tech 3341.

#include "knell/loudness.hpp"

#include <ebur128.h>
#include <gtest/gtest.h>

#include "knell/files.hpp"
#include "knell/random.hpp"
#include "knell/sound_file.hpp"
#include "support/files.hpp"
#include "support/rig.hpp"

namespace knell::test {
namespace {

Loudness by_libebur128(SignalView interleaved, int channels, int rate) {
  ebur128_state* state = ebur128_init(channels, rate, EBUR128_MODE_I | EBUR128_MODE_S | EBUR128_MODE_TRUE_PEAK);
  if (channels == 8)
    for (const auto& [index, place] :
         {std::pair{4, EBUR128_Mp135}, {5, EBUR128_Mm135}, {6, EBUR128_Mp090}, {7, EBUR128_Mm090}})
      ebur128_set_channel(state, index, place);
  ebur128_add_frames_float(state, interleaved.data(), interleaved.size() / channels);
  double lufs = 0, momentary = 0, short_term = 0, highest = 0;
  ebur128_loudness_global(state, &lufs);
  ebur128_loudness_momentary(state, &momentary);
  ebur128_loudness_shortterm(state, &short_term);
  for (int index = 0; index < channels; ++index) {
    double true_peak = 0;
    ebur128_true_peak(state, index, &true_peak);
    highest = std::max(highest, true_peak);
  }
  ebur128_destroy(&state);
  return {static_cast<float>(lufs), static_cast<float>(momentary), static_cast<float>(short_term),
          static_cast<float>(db(highest))};
}

Loudness by_knell(SignalView interleaved, int channels, int rate) {
  LoudnessMeter meter{rate};
  meter.write(interleaved, channels);
  return meter.read();
}

}  // namespace

TEST(Loudness, AToneAtMinus23InBothChannelsReadsMinus23) {
  Rig rig;
  const auto meter = std::make_shared<LoudnessMeter>(rig.engine.rate());
  EXPECT_EQ(meter->read().lufs, Loudness::silent);
  rig.engine.add_tap(meter);
  rig.engine.play(looping_tone(997, gain_from_db(-23)));
  rig.block_frames = 37;
  rig.run(3);
  const Loudness read = meter->read();
  for (const float figure : {read.lufs, read.momentary_lufs, read.short_term_lufs, read.true_peak_db})
    EXPECT_NEAR(figure, -23, 0.02);
}

TEST(Loudness, AgreesWithLibebur128AtAnyRateLayoutAndLevel) {
  Random random{1};
  for (const auto& [channels, rate] :
       {std::pair{1, 11025}, {2, 44100}, {2, 48000}, {4, 22050}, {6, 32000}, {8, 16000}}) {
    // Half seconds of noise, each channel at a level of its own, and some under either gate.
    Signal signal = white_noise(4.0 * channels, rate, 1, random.below(1000));
    std::vector<float> gains(channels);
    for (std::size_t i = 0; i < signal.size(); ++i) {
      if (i % (rate / 2 * channels) == 0) {
        const float level = random.uniform(-60, 0);
        for (float& gain : gains) gain = gain_from_db(level - random.uniform(0, 20));
      }
      signal[i] *= gains[i % channels];
    }
    const Loudness ours = by_knell(signal, channels, rate), theirs = by_libebur128(signal, channels, rate);
    EXPECT_NEAR(ours.lufs, theirs.lufs, 0.01) << channels << " at " << rate;
    EXPECT_NEAR(ours.short_term_lufs, theirs.short_term_lufs, 0.01) << channels << " at " << rate;
    EXPECT_NEAR(ours.true_peak_db, theirs.true_peak_db, 0.01) << channels << " at " << rate;
  }
}

TEST(Ceiling, HoldsTheTruePeakAndLeavesAQuieterMixAlone) {
  // Samples on either side of each crest, 3 dB under it; then noise, square waves and clicks.
  Signal crests(24000), squares(24000), clicks(24000);
  for (std::size_t i = 0; i < crests.size(); ++i) {
    crests[i] = i / 2 % 2 == 0 ? 0.85F : -0.85F;
    squares[i] = i / 37 % 2 == 0 ? 3 : -3;
    clicks[i] = i % 3967 < 2 ? static_cast<float>(i) / 2000 : 0;
  }
  for (const Signal& signal : {crests, white_noise(0.5, 48000, 4), squares, clicks}) {
    for (const float ceiling : {-1.0F, -9.0F}) {
      Rig rig;
      rig.engine.set_ceiling(ceiling);
      rig.engine.play(mono_sound(signal));
      const float true_peak = by_libebur128(rig.run(0.6).interleaved, 2, 48000).true_peak_db;
      EXPECT_LE(true_peak, ceiling);
      EXPECT_GT(true_peak, ceiling - 1);
    }
  }
  Rig rig;
  rig.engine.set_ceiling(-1);
  rig.engine.play(looping_tone(1000, 0.85));
  EXPECT_EQ(largest_difference(rig.run(0.2).left(), sine(1000, 0.2, 48000, 0.85)), 0);
}

TEST(Loudness, AgreesWithLibebur128OnTheCorpus) {
  KNELL_SKIP_WITHOUT_CORPUS();
  int measured = 0;
  double worst = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{corpus_path("corpus/audio")}) {
    if (!is_audio_file_name(entry.path())) continue;
    const Result<Samples> samples = load_audio(entry.path(), Storage::memory).samples();
    if (!samples) continue;
    const float theirs = by_libebur128(samples->interleaved, samples->channels, samples->rate).lufs;
    const float ours = by_knell(samples->interleaved, samples->channels, samples->rate).lufs;
    EXPECT_EQ(std::isfinite(ours), std::isfinite(theirs)) << entry.path();
    if (!std::isfinite(theirs)) continue;
    ++measured;
    worst = std::max<double>(worst, std::abs(ours - theirs));
    EXPECT_NEAR(ours, theirs, 0.01) << entry.path();
  }
  EXPECT_GT(measured, 15);
  std::printf("%d files, at most %.4f LU apart\n", measured, worst);
}

}  // namespace knell::test
