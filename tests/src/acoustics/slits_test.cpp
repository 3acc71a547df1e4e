#include "acoustics/slits.hpp"

#include <gtest/gtest.h>

#include "levels.hpp"

namespace knell::test {
namespace {

/// Of a slit 10 cm wide, from an upright corner at the origin to a lip at z = 0.1. The corner's solid lies towards +x.
float passage_among(const Boxes& boxes) {
  const auto geometry = solid_level(boxes);
  const acoustics::Surfaces surfaces{MaterialTable{}};
  acoustics::RayCaster rays{geometry.get(), surfaces, Space{}};
  const acoustics::Edge corner{
      .along = {0, 1, 0}, .length = 2, .out = normalized({-1, 0, 1}), .faces = {Vec3{-1, 0, 0}, Vec3{0, 0, 1}}};
  return acoustics::Slits{rays}.passage_at(corner, {.across = {0, 0, 1}, .width = 0.1F, .high = 2});
}

const MeshBox wall_beside{{-9, 0, 0.1F}, {9, 2, 0.3F}}, crate_by_wall{{0, 0, -0.8F}, {0.8F, 2, 0}};

TEST(Slits, SoundGoesRoundACrateByAWall) {
  EXPECT_GE(passage_among({wall_beside, crate_by_wall}), acoustics::doorway_width);
}

TEST(Slits, ACrateInACorridorPassesTheWiderOfItsTwoGaps) {
  for (const float gap : {0.04F, 0.2F, 0.45F}) {
    const MeshBox other_wall{{-9, 0, -1 - gap}, {9, 2, -0.8F - gap}};
    EXPECT_NEAR(passage_among({wall_beside, crate_by_wall, other_wall}), std::max(gap, 0.1F), 0.02);
  }
}

TEST(Slits, OneInAWallIsNoWiderThanItIs) {
  EXPECT_NEAR(passage_among({{{0, 0, -9}, {0.2F, 2, 0}}, {{0, 0, 0.1F}, {0.2F, 2, 9}}}), 0.1, 0.01);
}

TEST(Slits, NorIsOneIntoALockerThatCanBeWalkedRound) {
  const Boxes locker{{{0, 0, -0.25F}, {0.05F, 2, 0}},
                     {{0, 0, 0.1F}, {0.05F, 2, 0.35F}},
                     {{0, 0, -0.3F}, {0.6F, 2, -0.25F}},
                     {{0, 0, 0.35F}, {0.6F, 2, 0.4F}},
                     {{0.55F, 0, -0.3F}, {0.6F, 2, 0.4F}}};
  EXPECT_NEAR(passage_among(locker), 0.1, 0.02);
}

}  // namespace
}  // namespace knell::test
