#include <gtest/gtest.h>

#include "knell/engine.hpp"
#include "levels.hpp"
#include "support/house.hpp"

namespace knell::test {
namespace {

constexpr Vec3 in_the_booth{-3, 1.5F, 0}, in_the_hall{12, 1.5F, -3};

std::uint64_t rays_of_an_update(AcousticRig& rig) {
  const std::uint64_t before = rig.face().rays().total;
  rig.update();
  return rig.face().rays().total - before;
}

TEST(Settling, NoUpdateOfALiveGameTakesMoreThanAFewBudgets) {
  const House house{2};
  Random random{2};
  AcousticRig rig{house.geometry(), house.random_point(random)};
  rig.model.set_unhurried(false);
  for (int i = 0; i < 256; ++i) rig.add(house.random_point(random));
  for (int update = 0; update < 270; ++update) {
    if (update == 90) rig.listener.position = house.point_in(8, random, 1.7F);
    if (update == 180) rig.model.set_geometry(house.geometry());
    const int since = update % 90;
    ASSERT_LE(rays_of_an_update(rig), update == 0   ? 5000U
                                      : since == 0  ? 3500U
                                      : since <= 60 ? 2 * 1024U
                                                    : 1024U)
        << update;
  }
}

TEST(Settling, AfterATeleportWallsAreRightAtOnceAndTheRoomGlidesFromASketch) {
  const auto level = solid_level(booth_and_hall());
  AcousticRig recorded{level, in_the_hall};
  recorded.update();
  const Room hall = recorded.face().room();

  AcousticRig rig{level, in_the_booth};
  rig.model.set_unhurried(false);
  rig.add({30, 1.5F, -3});
  rig.add(in_the_hall);
  rig.run(1.5F);
  rig.listener.position = in_the_hall;
  rig.update();
  EXPECT_NEAR(rig.arrivals[0].gain, std::pow(0.1, 0.2 / 0.3), 0.005);
  EXPECT_NEAR(rig.arrivals[1].gain, 1, 0.01);
  EXPECT_NEAR(rig.face().room().rt60[3] / hall.rt60[3], 1, 0.2);
  rig.run(0.3F);
  EXPECT_NEAR(db_from_gain(rig.face().room().wet / hall.wet), 0, 1);
  rig.run(1.2F);
  EXPECT_NEAR(rig.reverb_of(1).tail.rt60[3] / hall.rt60[3], 1, 0.05);
}

TEST(Settling, AfterATeleportThousandsOfSoundsAreNeverTooLoudAndSoonRight) {
  AcousticRig rig{solid_level({wall_at(0, 0.3F)}), {5, 0, 0}};
  rig.face().set_settings({.paths = false});
  rig.model.set_unhurried(false);
  for (int i = 0; i < 2000; ++i) rig.add({3, 0, 0});
  rig.update();
  rig.listener.position.x = -5;
  EXPECT_LE(rays_of_an_update(rig), 3500U);
  for (int update = 0; update < 60; ++update) {
    ASSERT_LT(std::ranges::max(rig.arrivals, {}, &Arrival::gain).gain, 0.101);
    rig.update();
  }
  EXPECT_GT(std::ranges::min(rig.arrivals, {}, &Arrival::gain).gain, 0.099);
}

TEST(Settling, ASoundKeepsItsWayWhenTheLevelIsGivenAnew) {
  AcousticRig rig{solid_level(two_rooms()), {-3, 1.5F, -2}};
  rig.model.set_unhurried(false);
  rig.add({3.2F, 1.5F, -2});
  rig.run(1);
  const float level = rig.level(0);
  rig.model.set_geometry(solid_level(two_rooms()));
  for (int update = 0; update < 60; ++update) {
    rig.update();
    ASSERT_NEAR(rig.level(0) / level, 1, 0.05) << update;
  }
  rig.model.set_geometry(solid_level(two_rooms() + Boxes{door_leaf}));
  rig.run(0.5F);
  EXPECT_TRUE(rig.arrivals[0].muffled);
}

TEST(Settling, ARoomThatIsAddedLateIsMeasuredAfresh) {
  const Boxes hall = shell({-8, -2, -6}, {8, 6, 6});
  AcousticRig recorded{solid_level(hall), {}};
  recorded.update();
  for (const Boxes& before : {Boxes{}, shell({-30, -3, -30}, {30, 20, 30})}) {
    for (const float wait : {0.05F, 2.0F}) {
      const auto level = solid_level(before);
      AcousticRig rig{level, {}};
      rig.model.set_unhurried(false);
      rig.run(wait);
      ASSERT_TRUE(level->add(MeshShape{.boxes = hall}));
      rig.run(1);
      EXPECT_EQ(rig.face().room().enclosure, 1) << wait;
      EXPECT_NEAR(rig.face().room().size / recorded.face().room().size, 1, 0.1) << wait;
      EXPECT_NEAR(rig.face().room().rt60[3] / recorded.face().room().rt60[3], 1, 0.05) << wait;
    }
  }
}

TEST(Settling, JobsTakeAllButItsFirstUpdate) {
  AcousticRig rig{solid_level(two_rooms()), {-3, 1.5F, -2}};
  rig.model.set_unhurried(false);
  rig.face().set_job_mode(true);
  rig.add({3.2F, 1.5F, -2});
  EXPECT_LE(rays_of_an_update(rig), 3500U);
  EXPECT_EQ(rays_of_an_update(rig), 0U);
  for (int update = 0; update < 30; ++update) {
    rig.face().run_job();
    rig.update();
  }
  EXPECT_TRUE(rig.path_of(0));
}

TEST(Settling, TheEngineDoesItAtOnceOnlyOfflineOrWhenTold) {
  Engine engine;
  engine.set_geometry(solid_level(booth_and_hall()));
  std::vector<float> block(960);
  bool is_in_hall = false;
  const auto settles_at_once = [&](auto step) {
    is_in_hall = !is_in_hall;
    engine.set_listener({.position = is_in_hall ? in_the_hall : in_the_booth});
    const std::uint64_t before = engine.acoustics().rays().total;
    step();
    return engine.acoustics().rays().total - before > 14 * 1024U;
  };
  const auto update = [&] { engine.update(0.01); };
  EXPECT_FALSE(settles_at_once(update));
  engine.render(block);
  EXPECT_FALSE(settles_at_once(update));
  EXPECT_TRUE(settles_at_once([&] { engine.render_offline(block); }));
  EXPECT_FALSE(settles_at_once(update));
  engine.acoustics().set_settings({.settle_at_once = true});
  EXPECT_TRUE(settles_at_once(update));
}

}  // namespace
}  // namespace knell::test
