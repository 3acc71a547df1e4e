#include "knell/simulation.hpp"

#include <gtest/gtest.h>

#include "knell/random.hpp"
#include "src/physics/listening.hpp"

namespace knell::test {
namespace {

struct HeardSimulation : Listening {
  explicit HeardSimulation(bool mesh_floor = false) {
    engine.set_listener({.position = {0, 1.7F, 4}});
    if (mesh_floor) {
      // Grass is far from where most tests drop things.
      const Vec3 a{-20, 0, -20}, b{20, 0, -20}, c{20, 0, 20}, d{-20, 0, 20};
      const std::array<MeshTriangle, 3> floor{
          {{{a, b, c}, Material::stone}, {{a, c, d}, Material::stone}, {{b, c, {40, 0, 0}}, Material::grass}}};
      EXPECT_TRUE(world.add_mesh(floor));
    } else {
      world.add_box({-20, -1, -20}, {20, 0, 20}, Material::stone);
    }
  }
  std::size_t add(const BodyDesc& body) { return *world.add_body(body); }
  void simulate(double seconds) {
    run(seconds, [&] { world.step(frame_seconds); });
  }

  Simulation world{engine};
};

class OnEitherFloor : public testing::TestWithParam<bool> {};
INSTANTIATE_TEST_SUITE_P(Simulation, OnEitherFloor, testing::Bool(),
                         [](const auto& floor) { return floor.param ? "Mesh" : "Box"; });

TEST(Simulation, ALooseStackOfTwentyCratesStands) {
  HeardSimulation heard;
  for (int crate = 0; crate < 20; ++crate) {
    const Vec3 place{0.02F * static_cast<float>(crate % 3), 0.25F + 0.5F * static_cast<float>(crate), 0};
    heard.add({.material = Material::wood, .position = place});
  }
  heard.simulate(10);
  EXPECT_NEAR(heard.world.pose(19).position.y, 9.75, 0.1);
  EXPECT_TRUE(heard.events.empty());
}

TEST_P(OnEitherFloor, RigidAndSoftBodiesLandOnTimeAndComeToRest) {
  for (const bool soft : {false, true}) {
    for (const std::optional<float> sphere : {std::optional<float>{}, std::optional(0.25F)}) {
      SCOPED_TRACE(testing::Message() << "soft " << soft << ", sphere " << sphere.has_value());
      HeardSimulation heard(GetParam());
      const std::size_t body =
          heard.add({.sphere = sphere, .material = Material::wood, .position = {0, 2.25F, 0}, .soft = soft});
      heard.simulate(0.5);
      EXPECT_FALSE(heard.world.at_rest());
      heard.simulate(3.5);
      EXPECT_NEAR(onset(heard.samples, 1e-3), std::sqrt(2 * 2 / 9.81), 0.04);
      EXPECT_TRUE(heard.has(CueKind::impact, Material::wood) && heard.has(CueKind::impact, Material::stone));
      EXPECT_LT(heard.level_db(3.5, 4), -100);
      EXPECT_TRUE(heard.world.at_rest());
      EXPECT_NEAR(heard.world.pose(body).position.y, 0.25, 0.04);
      EXPECT_NEAR(heard.world.pose(body).size.y, 0.5, 0.05);
    }
  }
}

TEST_P(OnEitherFloor, ALowerDropIsSofter) {
  HeardSimulation high(GetParam()), low(GetParam());
  high.add({.material = Material::wood, .position = {0, 2.25F, 0}});
  low.add({.material = Material::wood, .position = {0, 0.45F, 0}});
  high.simulate(1.5);
  low.simulate(1.5);
  EXPECT_GT(db(peak(low.samples)), -40);
  EXPECT_GT(rms_db(high.samples), rms_db(low.samples) + 6);
}

TEST_P(OnEitherFloor, ABallSlidesThenRollsThenStops) {
  HeardSimulation heard(GetParam());
  heard.add({.sphere = 0.1F, .material = Material::metal, .position = {-2, 0.1F, 0}, .velocity = {3, 0, 0}});
  heard.simulate(5);
  EXPECT_EQ(heard.of(CueKind::roll).size(), 2U);
  EXPECT_TRUE(heard.of(CueKind::impact).empty());
  EXPECT_GT(heard.level_db(0.5, 1.5), -65);
  EXPECT_LT(heard.level_db(4.5, 5), -100);
  EXPECT_TRUE(heard.world.at_rest());
}

TEST_P(OnEitherFloor, APaneShattersOnlyAboveItsSpeed) {
  for (const float height : {0.2F, 2.0F}) {
    HeardSimulation heard(GetParam());
    const std::size_t pane =
        heard.add({.box = {1, 0.01F, 1}, .material = Material::glass, .position = {0, height, 0}, .breaks = 3});
    heard.simulate(1.5);
    EXPECT_EQ(heard.world.pose(pane).broken, height > 1);
    EXPECT_EQ(heard.has(CueKind::breakage, Material::glass), height > 1);
    EXPECT_TRUE(heard.has(CueKind::impact, Material::stone));
  }
}

TEST_P(OnEitherFloor, NothingFastGoesThrough) {
  HeardSimulation heard(GetParam());
  const std::size_t pellet =
      heard.add({.sphere = 0.02F, .material = Material::stone, .position = {1, 3, 0}, .velocity = {0, -60, 0}});
  heard.simulate(0.2);
  EXPECT_GT(heard.world.pose(pellet).position.y, 0);
  EXPECT_FALSE(heard.of(CueKind::impact).empty());
}

TEST(Simulation, SoftBodiesHitEachOtherAndRigidOnes) {
  HeardSimulation heard;
  heard.add({.material = Material::wood, .position = {3, 1.5F, 0}});
  heard.add({.box = {0.8F, 0.5F, 0.8F}, .material = Material::rubber, .position = {0, 0.27F, 0}, .soft = true});
  heard.add({.box = {0.8F, 0.5F, 0.8F}, .material = Material::padding, .position = {3, 0.27F, 0}, .soft = true});
  heard.add({.material = Material::plastic, .position = {0.05F, 1.5F, 0}, .soft = true});
  heard.simulate(0.6);
  for (const Material material : {Material::rubber, Material::plastic, Material::padding, Material::wood}) {
    EXPECT_TRUE(heard.has(CueKind::impact, material)) << static_cast<int>(material);
  }
}

TEST(Simulation, ASoftBodySoundsTheTriangleUnderIt) {
  HeardSimulation heard(true);
  heard.add({.material = Material::rubber, .position = {25, 1, 0}, .soft = true});
  heard.simulate(0.6);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::grass));
  EXPECT_FALSE(heard.has(CueKind::impact, Material::stone));
}

TEST(Simulation, NothingTripsOnTheSeamsOfALevelFloor) {
  for (const bool mesh : {false, true}) {
    for (const std::optional<float> sphere : {std::optional<float>{}, std::optional(0.1F)}) {
      SCOPED_TRACE(testing::Message() << "mesh " << mesh << ", sphere " << sphere.has_value());
      Listening heard;
      Simulation world(heard.engine);
      std::vector<MeshTriangle> triangles;
      for (int tile = -1; tile < 12; ++tile) {
        const float x = 0.7F * static_cast<float>(tile), next = 0.7F * static_cast<float>(tile + 1);
        triangles.push_back({{Vec3{x, 0, -2}, {next, 0, -2}, {next, 0, 2}}});
        triangles.push_back({{Vec3{x, 0, -2}, {next, 0, 2}, {x, 0, 2}}});
        if (!mesh) world.add_box({x, -1, -2}, {next, 0, 2}, Material::stone);
      }
      ASSERT_TRUE(!mesh || world.add_mesh(triangles));
      ASSERT_TRUE(
          world.add_body({.sphere = sphere, .position = {0.1F, sphere.value_or(0.25F), 0}, .velocity = {4, 0, 0}}));
      heard.run(1.5, [&] { world.step(Listening::frame_seconds); });
      EXPECT_GT(world.pose(0).position.x, 1);
      EXPECT_EQ(heard.of(CueKind::impact).size(), 0U);
      EXPECT_EQ(heard.of(CueKind::slide).size(), 2U);
    }
  }
}

/// A level floor, 8 m square, of tiles that are each two triangles.
std::vector<MeshTriangle> tiled_floor(int tiles_a_side) {
  const auto corner = [&](int x, int z) {
    return Vec3{static_cast<float>(x), 0, static_cast<float>(z)} * (8 / static_cast<float>(tiles_a_side)) -
           Vec3{4, 0, 4};
  };
  std::vector<MeshTriangle> triangles;
  for (int x = 0; x < tiles_a_side; ++x) {
    for (int z = 0; z < tiles_a_side; ++z) {
      triangles.push_back({{corner(x, z), corner(x + 1, z), corner(x + 1, z + 1)}});
      triangles.push_back({{corner(x, z), corner(x, z + 1), corner(x + 1, z + 1)}});
    }
  }
  return triangles;
}

TEST(Simulation, ACrateDroppedFlatOnAMeshStaysFlat) {
  Random random(3);
  for (const int tiles : {1, 8, 40}) {
    const std::vector<MeshTriangle> floor = tiled_floor(tiles);
    for (int drop = 0; drop < 12; ++drop) {
      Engine engine;
      Simulation world(engine);
      ASSERT_TRUE(world.add_mesh(floor));
      const float side = random.uniform(0.2F, 1);
      const Vec3 start{drop == 0 ? 0 : random.uniform(-1, 1), random.uniform(0.7F, 5),
                       drop == 0 ? 0 : random.uniform(-1, 1)};
      ASSERT_TRUE(world.add_body({.box = {side, side, side}, .material = Material::wood, .position = start}));
      float least_upright = 1;
      for (int frame = 0; frame < 150; ++frame) {
        world.step(1.0 / 60);
        least_upright = std::min(least_upright, world.pose(0).axes[1].y);
      }
      SCOPED_TRACE(testing::Message() << tiles << " tiles, side " << side << ", from " << start.y);
      EXPECT_GT(least_upright, std::cos(0.1));
      EXPECT_LT(distance(world.pose(0).position, {start.x, side / 2, start.z}), 0.05);
    }
  }
}

TEST(Simulation, ASoftBodyRestsOnAMeshAsItDoesOnABox) {
  const auto resting_height = [](int tiles) {
    Engine engine;
    Simulation world(engine);
    if (tiles == 0) world.add_box({-4, -1, -4}, {4, 0, 4}, Material::standard);
    EXPECT_TRUE(tiles == 0 || world.add_mesh(tiled_floor(tiles)));
    EXPECT_TRUE(world.add_body({.position = {0.1F, 0.6F, 0.2F}, .soft = true}));
    for (int frame = 0; frame < 70; ++frame) world.step(1.0 / 60);
    return world.pose(0).position.y;
  };
  const float on_box = resting_height(0);
  for (const int tiles : {1, 16}) EXPECT_NEAR(resting_height(tiles), on_box, 0.01) << tiles;
}

TEST(Simulation, ASoftBodyStopsAtAThinWallFromEitherSide) {
  for (const float side : {-1.0F, 1.0F}) {
    HeardSimulation heard;
    ASSERT_TRUE(
        heard.world.add_mesh(std::array{MeshTriangle{{Vec3{0, -1, -9}, {0, -1, 9}, {0, 9, 0}}, Material::glass}}));
    heard.add({.position = {0.6F * side, 1.5F, 0}, .velocity = {-4 * side, 0, 0}, .soft = true});
    float nearest = 1;
    heard.run(0.4, [&] {
      heard.world.step(Listening::frame_seconds);
      nearest = std::min(nearest, heard.world.pose(0).position.x * side);
    });
    EXPECT_NEAR(nearest, 0.22, 0.06);
    EXPECT_TRUE(heard.has(CueKind::impact, Material::glass));
  }
}

TEST(Simulation, BallsRestBesideASeam) {
  HeardSimulation heard(true);
  for (int ball = 0; ball < 30; ++ball) {
    const auto along = static_cast<float>(ball - 15);
    heard.add({.sphere = 0.25F, .position = {along, 0.25F, along * 1.002F}});
  }
  heard.simulate(1);
  EXPECT_TRUE(heard.events.empty());
  for (std::size_t ball = 0; ball < 30; ++ball) EXPECT_NEAR(heard.world.pose(ball).position.y, 0.25, 0.005) << ball;
}

TEST_P(OnEitherFloor, ALowKerbIsNoSeam) {
  HeardSimulation heard(GetParam());
  heard.world.add_box({1, -1, -2}, {5, 0.04F, 2}, Material::metal);
  const std::size_t crate = heard.add({.box = {1, 0.2F, 1}, .position = {0.3F, 0.1F, 0}, .velocity = {2.5F, 0, 0}});
  heard.simulate(1);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::metal));
  EXPECT_LT(heard.world.pose(crate).position.x, 0.55);
}

TEST(Simulation, AMovingObstaclePushesAndARemovedOneDrops) {
  HeardSimulation heard;
  const std::size_t door = heard.world.add_box({-2.1F, 0, -1}, {-2, 2, 1}, Material::metal);
  const std::size_t shelf = heard.world.add_box({4, 0.9F, -1}, {6, 1, 1}, Material::glass);
  const std::size_t pushed = heard.add({.material = Material::wood, .position = {-1, 0.25F, 0}});
  const std::size_t dropped = heard.add({.material = Material::plastic, .position = {5, 1.25F, 0}});
  heard.simulate(3);
  ASSERT_TRUE(heard.events.empty());
  heard.world.move_obstacle(shelf, {0, 0, 10});
  heard.run(1, [&] {
    heard.world.move_obstacle(door, {2 * static_cast<float>(heard.now() - 3), 0, 0});
    heard.world.step(Listening::frame_seconds);
  });
  heard.simulate(2);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::metal) && heard.has(CueKind::slide, Material::wood));
  EXPECT_GT(heard.world.pose(pushed).position.x, 0.2);
  EXPECT_LT(distance(heard.world.pose(dropped).position, {5, 0.25F, 0}), 0.1);
  EXPECT_TRUE(heard.world.at_rest());
}

TEST(Simulation, BodiesAreRemovedResetPlacedAndTurned) {
  for (const bool soft : {false, true}) {
    HeardSimulation heard;
    const std::size_t body = heard.add({.position = {0, 1, 0}, .soft = soft});
    heard.world.remove_body(body);
    heard.simulate(0.6);
    EXPECT_TRUE(heard.events.empty() && heard.world.pose(body).broken);
    heard.world.reset_body(body);
    heard.simulate(0.6);
    EXPECT_FALSE(heard.events.empty());
    heard.world.place_body(body, {1, 2, 3});
    heard.world.turn_body(body, {0, 1, 0, 1});
    EXPECT_LT(distance(heard.world.pose(body).position, {1, 2, 3}), 1e-3);
    EXPECT_LT(distance(heard.world.pose(body).axes[0], {0, 0, -1}), 1e-3);
  }
}

TEST(Simulation, IsTheSameInEveryRun) {
  const auto pile = [] {
    HeardSimulation heard;
    for (int crate = 0; crate < 30; ++crate) {
      const auto level = static_cast<float>(crate);
      heard.add({.material = Material::wood,
                 .position = {0.1F * std::sin(level), 0.5F + 0.6F * level, 0},
                 .spin = {1, 0, 1}});
    }
    heard.simulate(2);
    return heard.samples;
  };
  EXPECT_EQ(pile(), pile());
}

TEST(Simulation, WhatFallsOutOfTheWorldIsAtRest) {
  HeardSimulation heard;
  heard.add({.position = {50, 0, 0}});
  heard.simulate(3);
  EXPECT_TRUE(heard.world.at_rest());
}

TEST(Simulation, RefusesWhatItCannotRun) {
  HeardSimulation heard;
  EXPECT_FALSE(heard.world.add_body({.box = {0, 1, 1}}));
  EXPECT_FALSE(heard.world.add_body({.position = {std::nanf(""), 0, 0}}));
  EXPECT_FALSE(heard.world.add_body({.mass = -1}));
  EXPECT_FALSE(heard.world.add_body({.breaks = 0}));
  EXPECT_FALSE(heard.world.add_mesh({}));
  EXPECT_FALSE(heard.world.add_mesh(std::array{MeshTriangle{.corners = {Vec3{std::nanf(""), 0, 0}}}}));
  EXPECT_TRUE(heard.world.pose(7).broken);
}

}  // namespace
}  // namespace knell::test
