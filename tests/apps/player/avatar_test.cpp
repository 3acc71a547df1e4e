#include "game/avatar.hpp"

#include <gtest/gtest.h>

#include "knell/engine.hpp"
#include "knell/mesh.hpp"
#include "knell/random.hpp"

namespace knell::player {
namespace {

struct Walk {
  explicit Walk(std::vector<MeshBox> boxes) {
    boxes.push_back({{-20, -1, -20}, {20, 0, 20}});
    level->add(*MeshPiece::build({.boxes = std::move(boxes)}));
    engine.set_geometry(level);
    avatar.place({0, 1.7F, 0}, {0, 0, -1}, level.get());
    go(0.1F, {});
  }

  /// The strength of each step that is heard.
  std::vector<float> go(float seconds, const Intent& intent) {
    std::vector<float> strengths;
    for (int frame = 0; frame < std::lround(seconds * 50); ++frame) {
      avatar.step(0.02F, intent, level.get());
      for (const std::optional<float> step : walker.update(avatar.ankles(level.get()), 0.02)) {
        if (step) strengths.push_back(*step);
      }
    }
    return strengths;
  }
  Vec3 eyes() const { return avatar.listener().position; }

  std::shared_ptr<MeshGeometry> level = std::make_shared<MeshGeometry>();
  Engine engine;
  Character walker{engine, Avatar::legs};
  Avatar avatar;
};

TEST(Avatar, SprintsFasterAndTreadsHarderThanItWalks) {
  Walk walk({}), sprint({});
  const auto steps = walk.go(3, {.ahead = 1}), strides = sprint.go(3, {.ahead = 1, .sprint = true});
  EXPECT_NEAR(walk.eyes().z, -7.7, 0.2);
  EXPECT_NEAR(sprint.eyes().z, -17.7, 0.3);
  // A step every 1.1 m and every 1.7 m.
  EXPECT_NEAR(static_cast<double>(steps.size()), 7, 1);
  EXPECT_NEAR(static_cast<double>(strides.size()), 10, 1);
  EXPECT_NEAR(steps.at(3), 0.4, 0.1);
  EXPECT_NEAR(strides.at(3), 0.7, 0.1);
  walk.go(0.5F, {});
  EXPECT_TRUE(walk.go(2, {.turn = 3}).empty());
}

TEST(Avatar, JumpsAndLandsHard) {
  Walk walk({});
  walk.go(0.02F, {.jump = true});
  walk.go(0.4F, {});
  EXPECT_NEAR(walk.eyes().y, 1.7 + 4.2 * 4.2 / (2 * 9.81), 0.06);
  EXPECT_GT(walk.go(1, {}).at(0), 0.9);
  EXPECT_NEAR(walk.eyes().y, 1.7, 1e-3);
}

TEST(Avatar, ClimbsStairsAndSlidesAlongAWall) {
  Walk walk({{{-9, 0, -9}, {9, 0.2F, -1}}, {{-9, 0, -9}, {9, 0.4F, -1.3F}}, {{-9, 0, -3.01F}, {9, 3, -3}}});
  EXPECT_NEAR(static_cast<double>(walk.go(3, {.ahead = 1, .right = 0.5F}).size()), 4, 1);
  EXPECT_NEAR(walk.eyes().y, 2.1, 0.01);
  EXPECT_NEAR(walk.eyes().z, -2.7, 0.1);
  EXPECT_GT(walk.eyes().x, 2.5);
}

TEST(Avatar, NeverLeavesAThinWalledRoomHoweverSlowTheFrames) {
  Walk walk({{{-2.01F, 0, -3}, {-2, 3, 3}},
             {{2, 0, -3}, {2.01F, 3, 3}},
             {{-3, 0, -2.01F}, {3, 3, -2}},
             {{-3, 0, 2}, {3, 3, 2.01F}},
             {{-3, 2.2F, -3}, {3, 2.21F, 3}}});
  Random random{2};
  for (int frame = 0; frame < 3000; ++frame) {
    const Intent intent{1, random.uniform(-1, 1), random.uniform(-25, 25), 0, true, random.chance(0.1F)};
    walk.avatar.step(random.uniform(0, 0.25F), intent, walk.level.get());
    const Vec3 eyes = walk.eyes();
    ASSERT_TRUE(std::abs(eyes.x) < 1.95 && std::abs(eyes.z) < 1.95 && eyes.y > 1.6 && eyes.y < 2.2) << frame;
  }
}

TEST(Avatar, ComesBackAfterFallingOffTheLevelAndWalksWithoutOne) {
  Walk walk({});
  walk.go(3.6F, {.ahead = 1, .sprint = true});
  walk.go(3, {});
  EXPECT_NEAR(distance(walk.eyes(), {0, 1.7F, 0}), 0, 0.01);
  Avatar adrift;
  adrift.place({}, {1, 0, 0}, nullptr);
  adrift.step(1, {.ahead = 1}, nullptr);
  EXPECT_GT(adrift.listener().position.x, 2);
  EXPECT_NEAR(adrift.listener().position.y, 0, 1e-5);
}

}  // namespace
}  // namespace knell::player
