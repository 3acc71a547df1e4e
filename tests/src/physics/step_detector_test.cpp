#include <gtest/gtest.h>

#include <vector>

#include "knell/random.hpp"
#include "walker.hpp"

namespace knell::test {
namespace {

struct HeardStep {
  double time;
  int side;
  float strength;
};

using PoseAt = std::function<FootPose(int side, double time)>;

std::vector<HeardStep> detect_steps(const PoseAt& pose, double seconds, double fps = 60, float leg_length = 0) {
  StepDetector detector(leg_length);
  std::vector<HeardStep> heard;
  for (int frame = 0; frame < seconds * fps; ++frame) {
    const double time = frame / fps;
    const Steps steps = detector.update({pose(0, time), pose(1, time)}, 1 / fps);
    for (int side = 0; side < 2; ++side) {
      if (steps[side]) heard.push_back({time, side, *steps[side]});
    }
  }
  return heard;
}

PoseAt poses_of(const Walker& walker, float scale = 1) {
  return [=](int side, double time) {
    const Vec3 ankle = walker.ankle(side, time);
    return FootPose{.ankle = ankle * scale, .ground = walker.ground(ankle.x) * scale};
  };
}

void expect_every_step(const Walker& walker, double fps = 60, float scale = 1) {
  const std::vector<HeardStep> heard = detect_steps(poses_of(walker, scale), walker.cycle * 6.4, fps);
  ASSERT_EQ(heard.size(), 12U);
  for (std::size_t step = 0; step < heard.size(); ++step) {
    EXPECT_NEAR(heard[step].time, walker.cycle * 0.5 * static_cast<double>(step + 1), 0.05 + 1 / fps) << step;
    EXPECT_EQ(heard[step].side, step % 2 == 0 ? 1 : 0);
  }
}

const Walker sprinter{.cycle = 0.6F, .stride = 3.6F, .swing = 0.72F, .lift = 0.45F, .dips = false};

TEST(StepDetector, FindsEveryStepAtAnyFrameRateAndScale) {
  for (const double fps : {15, 24, 60, 240, 1000}) {
    for (const float scale : {0.01F, 1.0F, 100.0F}) {
      SCOPED_TRACE(testing::Message() << fps << " fps, scale " << scale);
      expect_every_step({}, fps, scale);
      expect_every_step(sprinter, fps, scale);
    }
  }
}

TEST(StepDetector, WorksInPlace) {
  expect_every_step({.in_place = true});
  expect_every_step({.stride = 0, .dips = false});
  Walker treadmill = sprinter;
  treadmill.in_place = true;
  expect_every_step(treadmill);
}

TEST(StepDetector, WorksOnSlopesAndStairs) {
  for (const float way : {1.0F, -1.0F}) {
    SCOPED_TRACE(way);
    expect_every_step({.ground = [=](float x) { return way * 0.3F * x; }});
    expect_every_step({.stride = 0.6F, .ground = [=](float x) { return way * 0.17F * std::round(x / 0.3F); }});
  }
}

TEST(StepDetector, LearnsAnyAnkleHeight) {
  for (const float height : {-0.05F, 0.0F, 0.25F, 2.0F}) expect_every_step({.ankle_height = height});
}

TEST(StepDetector, IdleSwayAndSensorNoiseAreNoSteps) {
  Random random(3);
  const auto idle = [&](int side, double time) {
    const auto sway = static_cast<float>(0.004 * std::sin(3 * time + side));
    return FootPose{.ankle = {sway, 0.09F + sway + random.uniform(0, 0.002F), 0.25F * static_cast<float>(side)}};
  };
  EXPECT_TRUE(detect_steps(idle, 20).empty());
}

TEST(StepDetector, SprintingIsHarderThanWalking) {
  const float walk = detect_steps(poses_of({}), 4, 60, 0.9F).back().strength;
  EXPECT_NEAR(walk, 0.4, 0.15);
  EXPECT_GT(detect_steps(poses_of(sprinter), 4, 60, 0.9F).back().strength, walk + 0.2F);
}

TEST(StepDetector, ALandingIsOneLoudStepAFoot) {
  // A jump from the ground, and a fall with which the character first appears.
  for (const double start : {1.0, -0.45}) {
    const auto jump = [=](int side, double time) {
      const double in_air = std::max(time - start, 0.0);
      const auto height = static_cast<float>(std::max(4.4 * in_air - 4.9 * in_air * in_air, 0.0));
      return FootPose{.ankle = {0, 0.09F + height, 0.25F * static_cast<float>(side)}};
    };
    const std::vector<HeardStep> heard = detect_steps(jump, 4);
    ASSERT_EQ(heard.size(), 2U) << start;
    EXPECT_NE(heard[0].side, heard[1].side);
    for (const HeardStep& step : heard) {
      EXPECT_NEAR(step.time, start + 0.9, 0.09);
      EXPECT_GT(step.strength, 0.8F);
    }
  }
}

TEST(StepDetector, SkipsFramesThatAreNotFinite) {
  const auto spoilt = [walk = poses_of({})](int side, double time) {
    return std::fmod(time, 0.5) < 0.01 ? FootPose{.ground = std::nanf("")} : walk(side, time);
  };
  EXPECT_EQ(detect_steps(spoilt, 7).size(), 12U);
}

/// Hips, then for each side a thigh, a shin, a foot and a toe; the rig faces -Z.
std::vector<Bone> legged_rig(std::array<std::string_view, 4> feet_and_toes) {
  std::vector<Bone> bones{{"hips", no_bone, {0, 1, 0}}};
  for (int side = 0; side < 2; ++side) {
    const float x = side == 0 ? -0.1F : 0.1F;
    const int thigh = static_cast<int>(bones.size());
    bones.insert(bones.end(), {{"", 0, {x, 0.95F, 0}},
                               {"", thigh, {x, 0.5F, -0.02F}},
                               {feet_and_toes[2 * side], thigh + 1, {x, 0.1F, 0}},
                               {feet_and_toes[2 * side + 1], thigh + 2, {x, 0.02F, -0.13F}}});
  }
  return bones;
}

TEST(FindLegs, KnowsTheUsualNames) {
  // The names have the sides the other way round from the shape, so only they can give this answer.
  for (const auto& names : std::vector<std::array<std::string_view, 4>>{
           {"foot_r", "ball_r", "foot_l", "ball_l"},
           {"mixamorig:RightFoot", "mixamorig:RightToeBase", "mixamorig:LeftFoot", "mixamorig:LeftToeBase"},
           {"Ankle_R", "Ball_R", "Ankle_L", "Ball_L"},
           {"DEF-foot.R", "DEF-toe.R", "DEF-foot.L", "DEF-toe.L"},
           {"RightAnkle", "RightToe", "LeftAnkle", "LeftToe"},
           {"rfoot", "rtoes", "lfoot", "ltoes"},
           {"Bip01 R Foot", "Bip01 R Toe0", "Bip01 L Foot", "Bip01 L Toe0"},
           {"RIGHTFOOT", "RIGHTTOE", "LEFTFOOT", "LEFTTOE"}}) {
    std::vector<Bone> rig = legged_rig(names);
    rig.insert(rig.end(), {{"ik_foot_l", 0}, {"foot_ik.R", 0}});
    const Result<Legs> legs = find_legs(rig);
    ASSERT_TRUE(legs) << names[0];
    EXPECT_EQ(legs->ankles, (std::array{7, 3})) << names[0];
    EXPECT_EQ(legs->toes, (std::array{8, 4})) << names[0];
    EXPECT_NEAR(legs->length, 0.85, 0.01);
  }
}

TEST(FindLegs, GoesByShapeWhenNothingIsNamed) { EXPECT_EQ(find_legs(legged_rig({}))->ankles, (std::array{3, 7})); }

TEST(FindLegs, CanBeToldAndSaysWhatIsMissing) {
  const std::vector<Bone> rig = legged_rig({"Huf1", "", "Huf2", ""});
  EXPECT_EQ(find_legs(rig, "huf2", "huf1")->ankles, (std::array{7, 3}));
  EXPECT_EQ(find_legs(rig, "Huf1", "Huf3").error().message, "there is no bone called \"Huf3\"");
  EXPECT_FALSE(find_legs({}));
  EXPECT_FALSE(find_legs(std::vector<Bone>{{"a", 1}, {"b", 0}, {"c", 99}}));
}

TEST(StepDetector, IsOnTimeWhenOneFootLeavesAsTheOtherLands) {
  StepDetector detector(0.82F);
  int steps = 0;
  for (int frame = 0; frame < 290; ++frame) {
    const float time = static_cast<float>(frame) / 60;
    std::array<FootPose, 2> feet{};
    for (std::size_t side = 0; side < 2; ++side) {
      const float offset = 0.5F * static_cast<float>(side), cycles = std::floor(time + offset);
      const float swing = std::min(2 * (time + offset - cycles), 1.0F);
      feet[side].ankle = {1.2F * (cycles + swing - offset), 0.08F + 0.12F * std::sin(3.14159F * swing), 0.4F * offset};
    }
    const Steps found = detector.update(feet, 1.0 / 60);
    if (!found[0] && !found[1]) continue;
    ++steps;
    EXPECT_NEAR(time, 0.5 * steps, 0.07);
  }
  EXPECT_EQ(steps, 9);
}

}  // namespace
}  // namespace knell::test
