#include "acoustics/slits.hpp"

#include <gtest/gtest.h>

#include "levels.hpp"

namespace knell::test {
namespace {

/// A slit 10 cm wide, from an upright corner at the origin to a lip at z = 0.1. The corner's solid lies towards +x.
struct SlitRig {
  explicit SlitRig(std::shared_ptr<MeshGeometry> level) : geometry(std::move(level)) {}
  acoustics::Slits::Passage passage() {
    return slits.passage_at(edge, {.across = {0, 0, 1}, .width = 0.1F, .high = 2});
  }

  std::shared_ptr<MeshGeometry> geometry;
  const acoustics::Surfaces surfaces{MaterialTable{}};
  acoustics::RayCaster rays{geometry.get(), surfaces, Space{}};
  acoustics::Slits slits{rays};
  acoustics::Edge edge{
      .along = {0, 1, 0}, .length = 2, .out = normalized({-1, 0, 1}), .faces = {Vec3{-1, 0, 0}, Vec3{0, 0, 1}}};
};

float passage_among(const Boxes& boxes) { return SlitRig{solid_level(boxes)}.passage().metres; }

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

TEST(Slits, NorIsOneInASheetNearACorner) {
  SlitRig rig{level_of(hollow({{{0, 0, -9}, {0, 2, 0}}, {{0, 0, 0.1F}, {0, 2, 0.5F}}, {{-9, 0, 0.5F}, {9, 2, 0.7F}}}))};
  rig.edge.out = {0, 0, 1};
  rig.edge.faces[1] = {1, 0, 0};
  EXPECT_NEAR(rig.passage().metres, 0.1, 0.01);
}

TEST(Slits, NorIsOneIntoALockerThatCanBeWalkedRound) {
  const Boxes locker{{{0, 0, -0.25F}, {0.05F, 2, 0}},
                     {{0, 0, 0.1F}, {0.05F, 2, 0.35F}},
                     {{0, 0, -0.3F}, {0.6F, 2, -0.25F}},
                     {{0, 0, 0.35F}, {0.6F, 2, 0.4F}},
                     {{0.55F, 0, -0.3F}, {0.6F, 2, 0.4F}}};
  EXPECT_NEAR(passage_among(locker), 0.1, 0.02);
}

TEST(Slits, AnAnswerIsKeptOnlyOnceItIsWholeAndUntilSomethingNearMoves) {
  SlitRig rig{solid_level({wall_beside})};
  constexpr BodyId crate = 7;
  ASSERT_TRUE(rig.geometry->add(MeshShape{.boxes = {crate_by_wall}}, {}, crate));
  rig.rays.allow(64);
  EXPECT_TRUE(rig.passage().may_be_more);
  EXPECT_FALSE(rig.rays.refused());

  rig.rays.allow(1024);
  const acoustics::SkippedBody crates_own_sound{rig.rays, crate};
  EXPECT_GE(rig.passage().metres, acoustics::doorway_width);
  rig.rays.allow(0);
  EXPECT_GE(rig.passage().metres, acoustics::doorway_width);

  const MeshBox other_wall{{-9, 0, -1.1F}, {9, 2, -1}};
  ASSERT_TRUE(rig.geometry->add(MeshShape{.boxes = {other_wall}}));
  rig.slits.forget({other_wall.min, other_wall.max});
  rig.rays.allow(1024);
  EXPECT_NEAR(rig.passage().metres, 0.2, 0.02);
}

}  // namespace
}  // namespace knell::test
