#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "knell/animation.hpp"
#include "knell/data.hpp"
#include "knell/internal/text.hpp"
#include "src/physics/walker.hpp"
#include "support/files.hpp"

namespace knell::test {
namespace {

struct BvhStyle {
  double fps = 60;
  float scale = 1;
  bool z_up = false;
  std::array<std::string, 2> feet{"LeftFoot", "RightFoot"};
};

/// 3.5 s of a walker as a BVH file, whose feet have position channels.
std::string bvh_of(const Walker& walker, const BvhStyle& style = {}) {
  std::ostringstream text;
  const auto write = [&](Vec3 point) {
    point = (style.z_up ? Vec3{point.x, -point.z, point.y} : point) * style.scale;
    text << point.x << ' ' << point.y << ' ' << point.z << ' ';
  };
  const char* const moves = "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n";
  text << "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n" << moves;
  for (const std::string& foot : style.feet) {
    for (const std::string& joint : {"Thigh" + foot.substr(0, 6), "Shin" + foot.substr(0, 6), foot}) {
      text << "JOINT " << joint << "\n{\nOFFSET 0 0 0\n" << moves;
    }
    text << "}\n}\n}\n";
  }
  const int frames = static_cast<int>(3.5 * style.fps);
  text << "}\nMOTION\nFrames: " << frames << "\nFrame Time: " << 1 / style.fps << '\n';
  for (int frame = 0; frame < frames; ++frame) {
    const std::array ankles{walker.ankle(0, frame / style.fps), walker.ankle(1, frame / style.fps)};
    const Vec3 hips = lerp(ankles[0], ankles[1], 0.5F) + Vec3{0, 0.8F, 0};
    const Vec3 left = (ankles[0] - hips) / 2, right = (ankles[1] - hips) / 2;
    for (const Vec3 place : {hips, Vec3{}, left, left, Vec3{}, right, right}) {
      write(place);
      text << "0 0 0 ";
    }
    text << '\n';
  }
  return text.str();
}

Result<ClipSteps> steps_of_text(const std::string& text, const StepSearch& search = {}) {
  const TempFolder folder;
  return find_steps(folder.write(std::filesystem::path(u8"démarche.BVH"), text), search);
}

void expect_the_six_steps(const std::string& bvh) {
  const Result<ClipSteps> found = steps_of_text(bvh);
  ASSERT_TRUE(found) << found.error().message;
  ASSERT_EQ(found->steps.size(), 6U);
  for (std::size_t step = 0; step < 6; ++step) {
    EXPECT_NEAR(found->steps[step].time, 0.55 * static_cast<double>(step + 1), 0.07);
    EXPECT_EQ(found->steps[step].left, step % 2 == 1);
  }
}

TEST(FindSteps, AtAnyRateScaleAndUpAxis) {
  for (const BvhStyle& style : {BvhStyle{}, BvhStyle{.fps = 24}, BvhStyle{.scale = 100}, BvhStyle{.z_up = true}}) {
    expect_the_six_steps(bvh_of({}, style));
    expect_the_six_steps(bvh_of({.in_place = true}, style));
  }
}

TEST(FindSteps, OnSlopesAndStairsThatTheClipOnlyImplies) {
  for (const float way : {1.0F, -1.0F}) {
    SCOPED_TRACE(way);
    expect_the_six_steps(bvh_of({.ground = [=](float x) { return way * 0.15F * x; }}));
    expect_the_six_steps(
        bvh_of({.stride = 0.6F, .ground = [=](float x) { return way * 0.17F * std::round(x / 0.3F); }}));
  }
}

TEST(FindSteps, ReadsAFileAsPeopleSaveIt) {
  std::string windows = "\xEF\xBB\xBF\r\n";
  for (const char letter : bvh_of({})) windows += letter == '\n' ? " \r\n" : std::string(1, lower_case(letter));
  expect_the_six_steps(windows);
  expect_the_six_steps(bvh_of({}, {.feet = {"L Bip01 Foot", "R Bip01 Foot"}}));
}

TEST(FindSteps, SaysWhatIsWrong) {
  const std::string good = bvh_of({});
  const auto with = [&](std::string_view from, std::string_view to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  const auto expect_error = [](const Result<ClipSteps>& found, std::string_view cause) {
    ASSERT_FALSE(found) << cause;
    EXPECT_NE(found.error().message.find("marche.BVH"), std::string::npos) << found.error().message;
    EXPECT_NE(found.error().message.find(cause), std::string::npos) << found.error().message;
  };
  std::string deep;
  for (int joint = 0; joint < 5000; ++joint) deep += "JOINT a {\n";
  expect_error(steps_of_text(""), "neither glTF nor BVH");
  expect_error(steps_of_text(good.substr(0, good.size() / 2)), "end of file");
  expect_error(steps_of_text(with("OFFSET", "OFSET")), "line 4");
  expect_error(steps_of_text(with("Frames: 210", "Frames: 2000000000")), "too short");
  expect_error(steps_of_text(with("Frames: 210", "Frames: 0")), "Frames:");
  expect_error(steps_of_text(with("Time: 0.0166667", "Time: 0")), "frame time");
  expect_error(steps_of_text(with("Time: 0.0166667", "Time: 1e9")), "frame time");
  expect_error(steps_of_text(with("JOINT", deep)), "joints");
  expect_error(steps_of_text(good, {.clip = "run"}), "it has \"Motion\"");
  expect_error(steps_of_text(good, {.left_foot = "Paw", .right_foot = "RightFoot"}), "no bone called \"Paw\"");
  EXPECT_FALSE(find_steps("no such file.bvh"));
}

TEST(FindSteps, ARealWalkUpOrDownARampKeepsItsSteps) {
  KNELL_SKIP_WITHOUT_CORPUS();
  const std::string level = *read_file(corpus_path("corpus/anim") / "cmu_02_01_walk.bvh", 1U << 20U);
  const std::size_t hips = level.find("ROOT") + 4, motion = level.find("MOTION");
  constexpr std::array times{0.658, 1.217, 1.767, 2.317, 2.833};
  for (const int degrees : {-15, -5, 5, 25}) {
    SCOPED_TRACE(degrees);
    std::string tilted = "HIERARCHY\nROOT Ramp\n{\nOFFSET 0 0 0\nCHANNELS 3 Xrotation Yrotation Zrotation\nJOINT" +
                         level.substr(hips, motion - hips) + "}\n";
    std::istringstream lines(level.substr(motion));
    int number = 0;
    for (std::string line; std::getline(lines, line);)
      tilted += (++number > 3 ? std::to_string(degrees) + " 0 0 " : "") + line + '\n';
    const Result<ClipSteps> found = steps_of_text(tilted);
    ASSERT_TRUE(found) << found.error().message;
    ASSERT_EQ(found->steps.size(), times.size());
    for (std::size_t step = 0; step < times.size(); ++step) EXPECT_NEAR(found->steps[step].time, times[step], 0.13);
  }
}

struct ReferenceClip {
  const char *file, *clip;
  std::vector<double> left, right;
  double most_error = 0.015;  // Seconds.
  std::size_t extra = 0;
};

TEST(FindSteps, MatchesTheReferenceTimesOfRealClips) {
  KNELL_SKIP_WITHOUT_CORPUS();
  for (const ReferenceClip& reference : std::vector<ReferenceClip>{
           {"cmu_02_01_walk.bvh", "", {1.217, 2.317}, {0.658, 1.767, 2.833}, 0.09},
           {"cmu_131_01_walk.bvh", "", {4.708, 5.9}, {1.917, 2.95, 4.167, 5.325, 6.592}, 0.12, 1},
           {"cesium_man.gltf", "", {0.825}, {1.842}, 0.06},
           {"mannequiny.glb", "run", {0.158}, {0.442, 0.608}},
           {"mannequiny.glb", "idle_root.001", {}, {}},
           {"godot_robot.glb", "walk", {0.633}, {0.092}},
           {"godot_robot.glb", "RUN", {0.392}, {0.825}},
           {"godot_robot.glb", "idle", {}, {}}}) {
    SCOPED_TRACE(std::string(reference.file) + ' ' + reference.clip);
    const Result<ClipSteps> found = find_steps(corpus_path("corpus/anim") / reference.file, {.clip = reference.clip});
    ASSERT_TRUE(found) << found.error().message;
    EXPECT_LE(found->steps.size(), reference.left.size() + reference.right.size() + reference.extra);
    for (const bool left : {true, false}) {
      for (const double time : left ? reference.left : reference.right) {
        const auto matches = [&](const ClipStep& step) {
          return step.left == left && std::abs(step.time - time) < reference.most_error;
        };
        EXPECT_TRUE(std::ranges::any_of(found->steps, matches)) << time;
      }
    }
  }
}

}  // namespace
}  // namespace knell::test
