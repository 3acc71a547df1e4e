#include "sound/struck/synth.hpp"

#include <gtest/gtest.h>

#include <memory>

#include "sound/struck/bank.hpp"
#include "struck_measures.hpp"
#include "support/instruction_sets.hpp"

namespace knell::test {
namespace {

using struck::Score;

Signal rendered(const Score& score, std::int64_t first, std::size_t frames, std::size_t block = 128) {
  const auto synth = std::make_unique<struck::Synth>();
  synth->set_score(score);
  Signal out(frames);
  for (std::size_t done = 0; done < frames; done += block)
    synth->render(first + static_cast<std::int64_t>(done),
                  std::span(out).subspan(done, std::min(block, frames - done)));
  return out;
}

Score many_modes() {
  Score score{.pulse = {1e6F, 1e6F}, .level = 0.01F};
  for (int mode = 0; mode < 100; ++mode) score.modes.add({200 + 150.0F * static_cast<float>(mode), 8, 0.01F});
  score.blows.add({});
  return score;
}

class SynthKernels : public OnEachInstructionSet {};
INSTANTIATE_TEST_SUITE_P(, SynthKernels, instruction_sets(), name_of_set);

TEST_P(SynthKernels, ModesAreDampedSines) {
  const Score score = many_modes();
  const Signal ring = rendered(score, 0, 2000, 77);
  for (std::size_t frame = 1; frame < ring.size(); ++frame) {
    const double time = (static_cast<double>(frame) - 0.5) / 48000;
    double sum = 0;
    for (const struck::Mode& mode : score.modes)
      sum += mode.gain * std::exp(-mode.loss * time) * std::cos(2 * std::numbers::pi * mode.hz * time);
    ASSERT_NEAR(ring[frame], sum, 1e-3) << frame;
  }
}

TEST_P(SynthKernels, ABandOfNoiseHasItsPowerAndItsPlace) {
  for (const std::size_t band : {4, 9, 15}) {
    Score score{.level = 0.1F};
    score.burst.power[band] = 0.01F;
    score.burst.loss.fill(1e-3F);
    score.blows.add({});
    const Signal noise = rendered(score, 0, 48000);
    EXPECT_NEAR(rms_db(noise), -20, 1) << band;
    EXPECT_NEAR(std::log2(centroid_hz(noise) / struck::band_hz[band]), 0, 0.5) << band;
  }
}

TEST(Synth, AVoiceThatWasVirtualComesBackAtTheLevelThatItWouldHaveHad) {
  Score score = many_modes();
  score.blows.add({0.05F, 0.5F});
  score.damped_from = 0.1F;
  score.damping = 2;
  const Signal whole = rendered(score, 0, 14400);
  EXPECT_NEAR(rms_db(rendered(score, 9600, 4800)), rms_db(between(whole, 0.2, 0.3)), 1);
}

TEST(ResonanceCache, StaysWithinItsLimit) {
  struck::ResonanceCache cache;
  cache.set_limit(100'000);
  for (int body = 1; body <= 200; ++body) {
    const float metres = 0.01F * static_cast<float>(body);
    cache.of(built_in_table, Material::wood, struck::resonator_of(built_in_table[Material::wood], {}, metres, {}));
    ASSERT_LE(cache.bytes(), 100'000U);
  }
  EXPECT_GT(cache.bytes(), 90'000U);
}

}  // namespace
}  // namespace knell::test
