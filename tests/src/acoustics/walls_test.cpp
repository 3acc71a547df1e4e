#include <gtest/gtest.h>

#include "levels.hpp"

namespace knell::test {
namespace {

Propagation heard_across(std::shared_ptr<const Geometry> level, Vec3 source = {10, 0, 0}, Vec3 ears = {}) {
  AcousticRig rig{std::move(level), ears};
  rig.face().set_settings({.paths = false});
  rig.add(source);
  rig.update();
  return rig.propagation(0);
}

MeshShape sheets_at(std::initializer_list<float> places, Material material) {
  MeshShape shape;
  for (const float x : places) shape.triangles.push_back({{{{x, -300, -300}, {x, -300, 300}, {x, 300, 0}}}, material});
  return shape;
}

TEST(Walls, PassTheirMaterialToThePowerOfTheirThicknessOnEveryHost) {
  struct Case {
    Material material;
    float thickness, passed;
  };
  for (const Host host : all_hosts) {
    for (const Case wall : {Case{Material::stone, 0.3F, 0.1F}, Case{Material::stone, 0.6F, 0.01F},
                            Case{Material::wood, 0.3F, 0.35F}, Case{Material::wood, 0.05F, 0.5916F},
                            Case{Material::glass, 0.004F, 0.7071F}, Case{Material::glass, 1.5F, 0.125F}}) {
      const Propagation found = heard_across(level_on(host, {wall_at(3, wall.thickness, wall.material)}));
      ASSERT_EQ(found.walls.size(), 1U);
      EXPECT_EQ(found.walls[0].material, wall.material);
      EXPECT_NEAR(found.walls[0].thickness, wall.thickness, 1e-3);
      EXPECT_NEAR(found.transmission / wall.passed, 1, 0.01);
    }
  }
}

TEST(Walls, MultiplyInOrderUpToEight) {
  for (const Host host : all_hosts) {
    Boxes walls;
    for (int i = 0; i < 11; ++i) {
      walls.push_back(wall_at(1 + static_cast<float>(i), 0.3F, i % 2 == 0 ? Material::glass : Material::wood));
    }
    const Propagation found = heard_across(level_on(host, walls), {20, 0, 0});
    ASSERT_EQ(found.walls.size(), 8U);
    EXPECT_EQ(found.walls[6].material, Material::glass);
    EXPECT_NEAR(found.transmission / std::pow(0.5 * 0.35, 4), 1, 0.02);
  }
}

TEST(Walls, SolidsThatTouchOrOverlapAreOneWall) {
  for (const Host host : {Host::solids, Host::front_faces}) {
    for (const float second : {3.0F, 3.1F, 3.2F}) {
      const Propagation found = heard_across(level_on(host, {wall_at(3, 0.2F), wall_at(second, 3.5F - second)}));
      ASSERT_EQ(found.walls.size(), 1U) << second;
      EXPECT_NEAR(found.walls[0].thickness, 0.5, 1e-3);
    }
    EXPECT_NEAR(heard_across(level_on(host, {wall_at(2, 5)})).walls.at(0).thickness, 5, 1e-3);
    const Propagation lined = heard_across(level_on(host, {wall_at(3, 0.3F), wall_at(3.3003F, 0.3F, Material::wood)}));
    EXPECT_NEAR(lined.transmission, 0.035, 1e-3);
  }
}

TEST(Walls, AnEmptyRoomOfOneClosedMeshIsTwoWallsHoweverWound) {
  const MeshBox hut{{3, -1.5F, -2}, {7, 1, 2}, Material::wood},
      corridor{{3, -1.5F, -20}, {5, 1.5F, 20}, Material::wood};
  const MeshBox storey{{-20, 2, -20}, {20, 5, 20}, Material::wood};
  for (const auto& [room, source] : {std::pair{hut, Vec3{10, 0, 1}}, {corridor, {10, 0, 1}}, {storey, {1, 9, 0}}}) {
    MeshShape sheets = hollow({room});
    for (int winding = 0; winding < 2; ++winding) {
      const Propagation found = heard_across(level_of(sheets), source);
      EXPECT_EQ(found.walls.size(), 2U);
      EXPECT_NEAR(found.transmission, 0.35, 0.005);
      for (MeshTriangle& triangle : sheets.triangles) std::swap(triangle.corners[0], triangle.corners[1]);
    }
  }
}

TEST(Walls, AClosedSlabIsOneWallHoweverThickAndHoweverWound) {
  MeshShape block = hollow({{{2, -1, -12}, {6, 8, 12}, Material::glass}});
  for (int winding = 0; winding < 2; ++winding) {
    const Propagation found = heard_across(level_of(block));
    ASSERT_EQ(found.walls.size(), 1U);
    EXPECT_NEAR(found.walls[0].thickness, 4, 1e-3);
    for (MeshTriangle& triangle : block.triangles) std::swap(triangle.corners[0], triangle.corners[1]);
  }
  // Its two ends alone are sheets.
  block.triangles.resize(4);
  EXPECT_EQ(heard_across(level_of(block)).walls.size(), 2U);
}

TEST(Walls, TheAirBetweenTwoThickSlabsIsNoWall) {
  const Propagation found = heard_across(level_of(hollow({wall_at(2, 2), wall_at(5, 2)})));
  ASSERT_EQ(found.walls.size(), 2U);
  for (const Wall& wall : found.walls) EXPECT_NEAR(wall.thickness, 2, 1e-3);
}

TEST(Walls, ALoneSheetCountsAsItsDefaultThicknessFromEitherSide) {
  const auto sheets = level_of(sheets_at({3, 4, 7}, Material::wood));
  for (const auto& level :
       std::array<std::shared_ptr<const Geometry>, 2>{sheets, std::make_shared<FrontFacesOnly>(sheets)}) {
    for (const Propagation& found : {heard_across(level, {5, 0, 0}), heard_across(level, {3.5F, 0, 0}, {10, 0, 0})}) {
      ASSERT_EQ(found.walls.size(), 2U);
      EXPECT_EQ(found.walls[1].thickness, MaterialTable{}[Material::wood].sheet_thickness);
    }
  }
}

TEST(Walls, AreAGainAndALowPassFromTheFirstUpdate) {
  AcousticRig rig{solid_level({wall_at(3, 0.3F, Material::wood)}), {}};
  rig.face().set_settings({.paths = false});
  rig.run(0.5F);
  rig.add({6, 0, 0});
  rig.update();
  EXPECT_NEAR(rig.arrivals[0].gain, 0.35, 1e-3);
  EXPECT_NEAR(rig.arrivals[0].bands[5], 0.35 / std::hypot(1, 4000 / (400 + 17600 * 0.35 * 0.35)), 1e-3);
  EXPECT_TRUE(rig.arrivals[0].muffled);
  rig.sources[0].position = {2, 0, 0};
  rig.run(0.3F);
  EXPECT_GT(rig.arrivals[0].gain, 0.95);
  rig.run(1);
  EXPECT_EQ(rig.arrivals[0].bands[6], rig.arrivals[0].bands[0]);
}

TEST(Walls, SevenBandsReachTheMixAsTheyAre) {
  MaterialTable materials;
  const Material brick =
      materials.set({.name = "brick", .transmission_bands = Bands{0.02F, 0.02F, 0.02F, 0.01F, 0.002F, 0.001F, 0.001F}});
  AcousticRig rig{solid_level({wall_at(3, 0.3F, brick)}), {}, materials};
  rig.add({6, 0, 0});
  rig.update();
  EXPECT_NEAR(rig.arrivals[0].gain, 0.02, 1e-4);
  EXPECT_NEAR(rig.arrivals[0].bands[3], 0.01, 1e-4);
  EXPECT_NEAR(rig.arrivals[0].bands[6], 0.001, 1e-5);
}

TEST(Walls, DoNotMuffleASoundOnOrJustInsideThem) {
  for (const Host host : all_hosts) {
    const auto level = level_on(host, {ground(), wall_at(8, 0.3F)});
    for (const Vec3 source : {Vec3{5, 0, 0}, Vec3{-30, 0, 3}, Vec3{5, -0.04F, 0}, Vec3{-20, -0.04F, 0}, Vec3{8, 1, 2},
                              Vec3{8.04F, 1, 2}, Vec3{8.1F, 1, 2}}) {
      EXPECT_EQ(heard_across(level, source, {0, 1.7F, 0}).transmission, 1) << source.x << ' ' << source.y;
    }
    EXPECT_NEAR(heard_across(level, {8.3F, 1.7F, 0}, {0, 1.7F, 0}).transmission, 0.1, 0.005);
    EXPECT_LT(heard_across(level_on(host, {wall_at(3, 0.02F)}), {3.04F, 0, 0}).transmission, 0.4);
  }
}

TEST(Walls, ASoundCloseBehindALoneSheetIsMuffled) {
  EXPECT_EQ(heard_across(level_of(sheets_at({3, 4}, Material::wood)), {3.08F, 0, 0}).walls.size(), 1U);
}

TEST(Walls, DoNotFlickerBehindLampPosts) {
  for (const bool paths : {true, false}) {
    for (const bool behind_wall : {false, true}) {
      Boxes street{ground()};
      for (float z = -6; z < 6; z += 1.7F) street.push_back({{3, 0, z}, {3.25F, 5, z + 0.25F}, Material::metal});
      if (behind_wall) street.push_back(wall_at(7, 0.1F, Material::glass));
      AcousticRig rig{solid_level(street), {0, 1.7F, -5}};
      rig.face().set_settings({.paths = paths});
      rig.add({10, 1.7F, 0});
      for (; rig.listener.position.z < 5; rig.listener.position.z += 0.02F) {
        rig.update();
        // In sight, the ground's image adds nearly as much again.
        ASSERT_NEAR(rig.level(0) * rig.straight(rig.sources[0]),
                    behind_wall ? 0.7071
                    : paths     ? 1.4
                                : 1,
                    0.04)
            << rig.listener.position.z;
        ASSERT_LT(degrees_between(rig.arrivals[0].position - rig.listener.position,
                                  rig.sources[0].position - rig.listener.position),
                  8);
      }
    }
  }
}

TEST(Walls, OneThatShrinksToAPebbleTakesNothing) {
  const auto level = solid_level({});
  const PieceId wall = *level->add(MeshShape{.boxes = {wall_at(5, 0.5F)}});
  AcousticRig rig{level, {}};
  rig.add({10, 0, 0});
  rig.run(0.5F);
  level->remove(wall);
  ASSERT_TRUE(level->add(MeshShape{.boxes = {{{5, -0.005F, -0.005F}, {5.01F, 0.005F, 0.005F}}}}));
  rig.run(0.6F);
  EXPECT_NEAR(rig.arrivals[0].bands[4], 1, 0.01);
}

TEST(Walls, TheListenersAndTheSoundsOwnBodiesDoNotCount) {
  const auto level = solid_level({ground()});
  ASSERT_TRUE(level->add(hollow({{{-0.3F, 0, -0.3F}, {0.3F, 2, 0.3F}}}), {}, 1));
  ASSERT_TRUE(level->add(hollow({{{4, 0, -2}, {8, 2, 2}}}), {}, 2));
  AcousticRig rig{level, {0, 1.7F, 0}};
  rig.listener.body = 1;
  rig.add({6, 1, 0}, 2);
  rig.add({6, 1, 0});
  rig.run(0.5F);
  EXPECT_GE(rig.arrivals[0].bands[6], 1);
  EXPECT_EQ(rig.propagation(1).walls.size(), 1U);
  EXPECT_FALSE(rig.face().room().ceiling);
}

TEST(Walls, AGameMayReplaceTheQueryOrSetASoundByHand) {
  AcousticRig rig{nullptr, {}};
  rig.face().set_wall_query([](Vec3, Vec3 source, BodyId) { return source.x > 0 ? 0.25F : NAN; });
  rig.add({5, 0, 0});
  rig.add({-5, 0, 0});
  rig.sources[rig.add({5, 0, 0})].transmission = 0.5F;
  rig.update();
  EXPECT_NEAR(rig.arrivals[0].gain, 0.25, 1e-3);
  EXPECT_EQ(rig.arrivals[1].gain, 0);
  EXPECT_NEAR(rig.arrivals[2].bands[5], 0.5 / std::hypot(1, 4000 / 4800.0), 1e-3);
  rig.sources[2].transmission.reset();
  rig.run(1);
  EXPECT_NEAR(rig.arrivals[2].gain, 0.25, 1e-3);
  rig.face().set_wall_query(nullptr);
  rig.update();
  EXPECT_LT(rig.arrivals[0].gain, 0.5);
  rig.run(1);
  EXPECT_EQ(rig.arrivals[0].gain, 1);
}

}  // namespace
}  // namespace knell::test
