#include <gtest/gtest.h>

#include <algorithm>

#include "struck_measures.hpp"

namespace knell::test {
namespace {

Signal footstep_on(Material ground, const FootstepParams& params = {}) {
  return synthesize_footstep(built_in_table[ground].timbre, params).interleaved;
}

/// How much the level jumps from one millisecond to the next, in decibels.
double crunch_db(SignalView signal, int from_ms, int to_ms) {
  double sum = 0;
  for (int ms = from_ms; ms < to_ms; ++ms) {
    sum += std::abs(rms_db(signal.subspan(48 * ms, 48)) - rms_db(signal.subspan(48 * (ms + 1), 48)));
  }
  return sum / (to_ms - from_ms);
}

TEST(Footstep, IsAHeelAndThenAToe) {
  for (const Material ground : {Material::stone, Material::wood, Material::plastic}) {
    const Signal step = footstep_on(ground, {.strength = 0.4F});
    const double heel = peak(between(step, 0, 0.02)), gap = peak(between(step, 0.07, 0.08));
    const double toe = peak(between(step, 0.08, 0.13));
    EXPECT_GT(heel, toe);
    EXPECT_GT(toe, 2 * gap);
  }
}

TEST(Footstep, IsLongOnDirtAndATickOnStone) {
  const auto tail_db = [](const Signal& step) { return energy_db(between(step, 0.13, 1)) - energy_db(step); };
  EXPECT_GT(tail_db(footstep_on(Material::dirt)), tail_db(footstep_on(Material::stone)) + 15);
}

TEST(Footstep, CrunchesOnGravelAndSnow) {
  for (const Material ground : {Material::gravel, Material::snow}) {
    Timbre smooth = built_in_table[ground].timbre;
    smooth.grains = 0;
    EXPECT_GT(crunch_db(footstep_on(ground), 10, 200),
              1.15 * crunch_db(synthesize_footstep(smooth).interleaved, 10, 200));
  }
}

TEST(Footstep, ALandingIsLouderThanAWalk) {
  for (const Material ground : built_in_ids()) {
    EXPECT_GT(energy_db(footstep_on(ground, {.strength = 1})), energy_db(footstep_on(ground, {.strength = 0.4F})) + 7);
  }
}

TEST(Rubbing, IsSteadyAndItsEndRunsIntoItsStart) {
  for (const Material material : built_in_ids()) {
    for (const Rubbing how : {Rubbing::roll, Rubbing::slide}) {
      SCOPED_TRACE(built_in_table[material].name);
      const Signal loop = synthesize_rubbing(built_in_table[material].timbre, how).interleaved;
      const Signal seam{loop[loop.size() - 2], loop.back(), loop[0], loop[1]};
      EXPECT_LT(largest_kink(seam), largest_kink(loop));
      EXPECT_NEAR(rms_db(between(loop, 0, 0.7)), rms_db(between(loop, 0.7, 1.4)), 3);
      // Tone and noise have one source, so in step they would be 3 dB over the sum of their powers.
      EXPECT_NEAR(rms_db(loop), db(0.07 * built_in_table[material].timbre.level), 3);
    }
  }
}

TEST(Rubbing, SlidingIsBrighterThanRolling) {
  for (const Material material : {Material::stone, Material::wood, Material::metal, Material::dirt}) {
    const Timbre& timbre = built_in_table[material].timbre;
    EXPECT_GT(centroid_hz(between(synthesize_rubbing(timbre, Rubbing::slide).interleaved, 0, 0.5)),
              2 * centroid_hz(between(synthesize_rubbing(timbre, Rubbing::roll).interleaved, 0, 0.5)));
  }
}

}  // namespace
}  // namespace knell::test
