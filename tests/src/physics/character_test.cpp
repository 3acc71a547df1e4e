#include <gtest/gtest.h>

#include "listening.hpp"
#include "walker.hpp"

namespace knell::test {
namespace {

/// A floor at height 5: wood, then gravel from x = 3 on.
class TwoFloors final : public Geometry {
 public:
  void cast(std::span<const Ray> rays, std::span<RayHit> hits) const override {
    for (std::size_t index = 0; index < rays.size(); ++index) {
      const Ray& ray = rays[index];
      const float distance = (5 - ray.origin.y) / ray.direction.y;
      const Material material = ray.origin.x + distance * ray.direction.x < 3 ? Material::wood : Material::gravel;
      hits[index] = distance > 0 && distance < ray.length ? RayHit{distance, {0, 1, 0}, material} : RayHit{};
    }
  }
};

void walk_character(Listening& heard, Walker walker, double seconds) {
  walker.ground = [](float) { return 5.0F; };
  heard.engine.set_geometry(std::make_shared<TwoFloors>());
  heard.engine.set_listener({.position = {0, 6.7F, 1}});
  Character character(heard.engine, {.ankles = {0, 1}, .length = 0.9F});
  heard.run(seconds, [&] {
    character.update(std::array{walker.ankle(0, heard.now()), walker.ankle(1, heard.now())}, Listening::frame_seconds);
  });
}

TEST(Character, PlaysEachStepOnTheGroundUnderIt) {
  Listening heard;
  walk_character(heard, {}, 4.6);
  ASSERT_EQ(heard.of(CueKind::footstep).size(), 8U);
  for (std::size_t step = 0; step < 8; ++step) {
    EXPECT_NEAR(heard.events[step].time, 0.55 * static_cast<double>(step + 1), 0.07);
    EXPECT_EQ(heard.events[step].material, step < 4 ? Material::wood : Material::gravel);
  }
}

TEST(Character, SprintsLouderThanItWalksAndIdlesInSilence) {
  Listening walk, sprint, idle;
  walk_character(walk, {.in_place = true}, 2);
  walk_character(sprint,
                 {.cycle = 0.6F, .stride = 3.6F, .swing = 0.72F, .lift = 0.45F, .dips = false, .in_place = true}, 2);
  walk_character(idle, {.stride = 0, .lift = 0.005F}, 2);
  EXPECT_GT(db(peak(walk.samples)), -40);
  EXPECT_GT(db(peak(sprint.samples)), db(peak(walk.samples)) + 4);
  EXPECT_EQ(peak(idle.samples), 0);
}

TEST(Footsteps, FindTheirOwnGroundUnlessTold) {
  Listening heard;
  heard.engine.set_geometry(std::make_shared<TwoFloors>());
  heard.engine.physics().footstep({.position = {4, 5, 0}});
  heard.engine.physics().footstep({.position = {4, 5, 0}, .ground = Material::snow});
  heard.run(0.1);
  EXPECT_TRUE(heard.has(CueKind::footstep, Material::gravel) && heard.has(CueKind::footstep, Material::snow));
}

}  // namespace
}  // namespace knell::test
