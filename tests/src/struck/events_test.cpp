#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "struck_measures.hpp"

namespace knell::test {
namespace {

Signal footstep_on(Material ground, const FootstepParams& params = {}) {
  return synthesize_footstep(built_in_table[ground].timbre, params).interleaved;
}

/// How much the level jumps from one millisecond to the next, in decibels.
double crunch_db(SignalView whole, int from_ms, int to_ms) {
  const Signal treble = octave_band(whole, 4000);
  const SignalView signal = treble;
  double sum = 0;
  for (int ms = from_ms; ms < to_ms; ++ms) {
    sum += std::abs(rms_db(signal.subspan(48 * ms, 48)) - rms_db(signal.subspan(48 * (ms + 1), 48)));
  }
  return sum / (to_ms - from_ms);
}

/// The mean of a measure over twelve seeds and gaits.
template <class Measure>
double over_steps(Material ground, Measure measure, FootstepParams params = {}) {
  double sum = 0;
  for (params.seed = 1; params.seed <= 12; ++params.seed) {
    params.walker.gait = params.seed;
    sum += measure(footstep_on(ground, params));
  }
  return sum / 12;
}

/// The seconds by which a fifth of the energy has come.
double swell_seconds(SignalView step) {
  double left = 0.2 * std::pow(10, energy_db(step) / 10);
  std::size_t frame = 0;
  for (; left > 0; ++frame) left -= step[frame] * step[frame];
  return static_cast<double>(frame) / 48000;
}

TEST(Footstep, IsABlowOnHardFloorsAndASwellOnLooseGround) {
  for (const Material floor : {Material::stone, Material::wood, Material::metal})
    EXPECT_LT(over_steps(floor, swell_seconds), 0.012);
  for (const Material ground : {Material::gravel, Material::grass, Material::dirt, Material::snow, Material::water,
                                Material::sand, Material::mud, Material::leaves})
    EXPECT_GT(over_steps(ground, swell_seconds), 0.025) << built_in_table[ground].name;
}

TEST(Footstep, NoTwoAreAlikeButAllAreAboutAsLoud) {
  for (const Material ground : built_in_ids()) {
    Signal last = footstep_on(ground, {.seed = 100});
    for (std::uint64_t seed = 1; seed <= 6; ++seed) {
      const Signal step = footstep_on(ground, {.seed = seed});
      const SignalView start = between(step, 0, 0.06);
      EXPECT_GT(largest_difference(start, between(last, 0, 0.06)), 0.25 * peak(start)) << built_in_table[ground].name;
      EXPECT_NEAR(band_energy_db(step, 150, 20000), band_energy_db(last, 150, 20000), 10)
          << built_in_table[ground].name;
      last = step;
    }
  }
}

TEST(Footstep, HarderShoesAreBrighterAndHeavierWalkersLouderAndLower) {
  const auto brightness = [](const Signal& step) { return std::log2(centroid_hz(step)); };
  for (const Material ground : {Material::stone, Material::wood, Material::gravel}) {
    double duller = 0;
    for (const Shoe shoe : {Shoe::bare, Shoe::soft, Shoe::boot, Shoe::hard}) {
      const double own = over_steps(ground, brightness, {.walker = {shoe}});
      EXPECT_GT(own, std::exchange(duller, own) + 0.1) << built_in_table[ground].name;
    }
    const FootstepParams child{.walker = {.weight = 25}}, giant{.walker = {.weight = 200}};
    EXPECT_GT(over_steps(ground, energy_db, giant), over_steps(ground, energy_db, child) + 4);
    EXPECT_LT(over_steps(ground, brightness, giant), over_steps(ground, brightness, child) - 0.3);
  }
}

TEST(Footstep, CrunchesOnGravelAndSnow) {
  for (const Material ground : {Material::gravel, Material::snow}) {
    Timbre smooth = built_in_table[ground].timbre;
    smooth.grains = 0;
    EXPECT_GT(crunch_db(footstep_on(ground), 10, 120),
              1.15 * crunch_db(synthesize_footstep(smooth).interleaved, 10, 120));
  }
}

TEST(Footstep, ALandingIsLouderThanAWalk) {
  for (const Material ground : built_in_ids()) {
    EXPECT_GT(energy_db(footstep_on(ground, {.strength = 1})), energy_db(footstep_on(ground, {.strength = 0.4F})) + 7);
  }
}

TEST(Break, GlassShowersWoodTearsAndStoneCrumbles) {
  const auto broken = [](Material material, int pieces = 8) {
    return synthesize_break(built_in_table[material], {.pieces = pieces}).interleaved;
  };
  const Signal glass = broken(Material::glass), wood = broken(Material::wood), stone = broken(Material::stone);
  EXPECT_GT(centroid_hz(glass), 2 * std::max(centroid_hz(wood), centroid_hz(stone)));
  EXPECT_GT(swell_seconds(wood), 0.025);
  EXPECT_GT(std::min(audible_seconds(glass), audible_seconds(stone)), 0.4);
  // Dense, with no gaps between separate chimes.
  for (int slice = 0; slice < 15; ++slice)
    EXPECT_GT(rms_db(between(glass, 0.02 * slice, 0.02 * (slice + 1))), rms_db(glass) - 10);
  EXPECT_GT(audible_seconds(broken(Material::glass, 32)), 1.2 * audible_seconds(glass));
}

TEST(Rubbing, IsSteadyAndItsEndRunsIntoItsStart) {
  for (const Material material : built_in_ids()) {
    for (const Rubbing how : {Rubbing::roll, Rubbing::slide}) {
      SCOPED_TRACE(built_in_table[material].name);
      const Signal loop = synthesize_rubbing(built_in_table[material].timbre, how).interleaved;
      const Signal seam{loop[loop.size() - 2], loop.back(), loop[0], loop[1]};
      EXPECT_LT(largest_kink(seam), largest_kink(loop));
      EXPECT_NEAR(rms_db(between(loop, 0, 0.7)), rms_db(between(loop, 0.7, 1.4)), 3);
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
