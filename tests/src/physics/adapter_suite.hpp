#pragma once

#include <gtest/gtest.h>

#include "listening.hpp"
#include "test_body.hpp"

/// What must hold through every physics engine.
namespace knell::test {

template <class World>
struct HeardWorld : Listening {
  HeardWorld() { engine.set_listener({.position = {0, 1.7F, 4}}); }
  void simulate(double seconds) {
    run(seconds, [&] { world.step(); });
  }
  RayHit cast(const Ray& ray) const {
    RayHit hit;
    engine.geometry()->cast({&ray, 1}, {&hit, 1});
    return hit;
  }

  World world{engine};
};

template <class World>
Signal sound_of_drop(float height) {
  HeardWorld<World> heard;
  heard.world.add(stone_floor);
  heard.world.add({.centre = {0, height + 0.25F, 0}});
  heard.simulate(2.5);
  const double late = onset(heard.samples, 1e-3) - std::sqrt(2 * height / 9.81);
  testing::Test::RecordProperty("late_ms_" + std::to_string(height), std::to_string(1000 * late));
  EXPECT_LT(std::abs(late), 0.02);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::wood) && heard.has(CueKind::impact, Material::stone));
  EXPECT_FALSE(heard.events.at(0).muffled);
  EXPECT_LT(heard.events.back().time, 1.3);
  EXPECT_LT(heard.level_db(2, 2.5), -100);
  return heard.samples;
}

template <class World>
class PhysicsAdapter : public testing::Test {};
TYPED_TEST_SUITE_P(PhysicsAdapter);

TYPED_TEST_P(PhysicsAdapter, ACrateIsHeardOnTimeAndSofterFromLowerDown) {
  const double high = rms_db(sound_of_drop<TypeParam>(2)), low = rms_db(sound_of_drop<TypeParam>(0.2F));
  this->RecordProperty("softer_db", std::to_string(high - low));
  EXPECT_NEAR(high - low, 9, 1.5);
}

TYPED_TEST_P(PhysicsAdapter, ABallRollsAudiblyAndStops) {
  HeardWorld<TypeParam> heard;
  heard.world.add(stone_floor);
  heard.world.add({.centre = {-1, 0.1F, 0},
                   .size = {0.2F, 0.2F, 0.2F},
                   .round = true,
                   .material = Material::metal,
                   .velocity = {2, 0, 0},
                   .spin = {0, 0, -20}});
  heard.simulate(7);
  this->RecordProperty("rolling_db", std::to_string(heard.level_db(0.3, 1)));
  EXPECT_NEAR(heard.level_db(0.3, 1), -47, 3);
  EXPECT_EQ(heard.of(CueKind::roll).size(), 2U);
  EXPECT_EQ(heard.events.size(), 2U);
  EXPECT_LT(heard.level_db(6.5, 7), -100);
}

TYPED_TEST_P(PhysicsAdapter, APushedCrateSlides) {
  HeardWorld<TypeParam> heard;
  heard.world.add(stone_floor);
  heard.world.add({.centre = {-1, 0.15F, 0}, .size = {1, 0.3F, 1}, .velocity = {4, 0, 0}});
  heard.simulate(2);
  EXPECT_EQ(heard.of(CueKind::slide).size(), 2U);
  EXPECT_EQ(heard.events.size(), 2U);
  EXPECT_LT(heard.level_db(1.5, 2), -100);
}

TYPED_TEST_P(PhysicsAdapter, APaneShatters) {
  HeardWorld<TypeParam> heard;
  heard.world.add(stone_floor);
  heard.world.add({.centre = {2, 1.5F, 0}, .size = {1, 0.04F, 1}, .material = Material::glass});
  heard.simulate(0.8);
  ASSERT_TRUE(heard.has(CueKind::impact, Material::glass));
  heard.events.clear();
  heard.world.break_last();
  heard.simulate(1);
  ASSERT_EQ(heard.events.size(), 1U);
  const HeardEvent& crack = heard.events[0];
  EXPECT_TRUE(crack.kind == CueKind::breakage && crack.material == Material::glass && !crack.muffled);
  EXPECT_LT(distance(crack.position, {2, 0, 0}), 0.1);
  EXPECT_GT(heard.level_db(0.8, 1.3), -45);
}

TYPED_TEST_P(PhysicsAdapter, AStackAtRestIsSilent) {
  HeardWorld<TypeParam> heard;
  heard.world.add(stone_floor);
  for (const float height : {0.25F, 0.75F, 1.25F, 1.75F, 2.25F}) heard.world.add({.centre = {0, height, 0}});
  heard.simulate(2);
  EXPECT_TRUE(heard.events.empty());
}

TYPED_TEST_P(PhysicsAdapter, StrongGravityIsNoImpact) {
  HeardWorld<TypeParam> heard;
  heard.world.add(stone_floor);
  heard.world.add({.centre = {0, 0.25F, 0}});
  heard.world.set_gravity({0, -50, 0});
  heard.simulate(1);
  EXPECT_TRUE(heard.events.empty());
}

TYPED_TEST_P(PhysicsAdapter, ABodyWithNoMaterialGetsAGuess) {
  HeardWorld<TypeParam> heard;
  heard.world.add({.centre = stone_floor.centre, .size = stone_floor.size, .density = 0, .material = {}});
  heard.world.add({.centre = {-1, 1, 0}, .density = 500, .material = {}});
  heard.world.add({.centre = {1, 1, 0}, .density = 7800, .material = {}});
  heard.simulate(0.6);
  for (const Material guess : {Material::stone, Material::wood, Material::metal}) {
    EXPECT_TRUE(heard.has(CueKind::impact, guess));
  }
}

TYPED_TEST_P(PhysicsAdapter, AMeshHasAMaterialForEachTriangle) {
  HeardWorld<TypeParam> heard;
  heard.world.add_two_triangles();
  heard.world.add({.centre = {3, 1, -3}});
  heard.simulate(0.6);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::grass));
  EXPECT_FALSE(heard.has(CueKind::impact, Material::metal));
  EXPECT_EQ(heard.cast({{5, 1, 0}, {0, -1, 0}, 5}).material, Material::grass);
  EXPECT_EQ(heard.cast({{-5, -1, 0}, {0, 1, 0}, 5}).material, Material::metal);
}

TYPED_TEST_P(PhysicsAdapter, RaysSkipSensorsLayersAndOwnBodies) {
  HeardWorld<TypeParam> heard;
  const BodyId player = heard.world.add({.centre = {1, 0, 0}, .density = 0});
  heard.world.add({.centre = {2, 0, 0}, .density = 0, .sensor = true});
  heard.world.add({.centre = {3, 0, 0}, .density = 0, .on_second_layer = true});
  const BodyId radio = heard.world.add({.centre = {4, 0, 0}, .density = 0});
  const BodyId wall = heard.world.add({.centre = {5, 0, 0}, .density = 0, .material = Material::glass});
  EXPECT_EQ(heard.cast({{}, {1, 0, 0}, 10}).body, player);
  heard.engine.set_listener({.body = player});
  heard.simulate(0.02);
  EXPECT_EQ(heard.cast({{}, {1, 0, 0}, 10}).body, radio);
  const RayHit hit = heard.cast({{}, {1, 0, 0}, 10, radio});
  EXPECT_EQ(hit.body, wall);
  EXPECT_EQ(hit.material, Material::glass);
  EXPECT_NEAR(hit.distance, 4.75, 0.01);
  EXPECT_NEAR(std::abs(hit.normal.x), 1, 0.01);
  EXPECT_FALSE(heard.cast({{}, {1, 0, 0}, 4.5F, radio}));
}

TYPED_TEST_P(PhysicsAdapter, ASensorMakesNoSound) {
  HeardWorld<TypeParam> heard;
  heard.world.add({.density = 0, .sensor = true});
  heard.world.add({.centre = {0, 1.5F, 0}});
  heard.simulate(1);
  EXPECT_TRUE(heard.events.empty());
}

TYPED_TEST_P(PhysicsAdapter, ACharacterWalksAndPushesAgainstAWallInSilence) {
  HeardWorld<TypeParam> heard;
  heard.world.add(stone_floor);
  heard.world.add({.centre = {0, 0.9F, 0}, .size = {0.6F, 1.8F, 0.6F}, .character = true});
  heard.world.add({.centre = {3, 1, 0}, .size = {1, 2, 4}, .density = 0});
  heard.run(1.5, [&] {
    heard.world.set_velocity(1, {3, 0, 0});
    heard.world.step();
  });
  EXPECT_EQ(heard.events.size(), 0U);
}

TYPED_TEST_P(PhysicsAdapter, WhatClearsTheFloorByACentimetreDoesNotScrapeIt) {
  HeardWorld<TypeParam> heard;
  heard.world.add(stone_floor);
  heard.world.add({.centre = {0, 0.26F, 0}, .velocity = {2, 0, 0}});
  heard.world.set_gravity({});
  heard.simulate(0.5);
  EXPECT_EQ(heard.events.size(), 0U);
}

TYPED_TEST_P(PhysicsAdapter, WhatRidesOnATurningBodyDoesNotRoll) {
  HeardWorld<TypeParam> heard;
  heard.world.add({.size = {6, 1, 6}, .density = 5000, .spin = {0, 0.5F, 0}});
  heard.world.add({.centre = {2, 0.75F, 0}, .velocity = {0, 0, -1}, .spin = {0, 0.5F, 0}});
  heard.run(1, [&] {
    heard.world.set_velocity(0, {0, 9.81F / 60, 0});  // Holds it up.
    heard.world.step();
  });
  EXPECT_EQ(heard.events.size(), 0U);
}

TYPED_TEST_P(PhysicsAdapter, RemovingBodiesLosesNoOtherBodysHit) {
  HeardWorld<TypeParam> heard;
  heard.world.add(stone_floor);
  heard.world.add({.centre = {0, 50, 0}});
  heard.world.add({.centre = {0, 1.3F, 0}, .material = Material::glass, .velocity = {0, -6, 0}});
  while (heard.world.height_of(2) > 0.27F) heard.simulate(1.0 / 60);
  heard.world.remove(1);  // Bullet fills the gap in its array with the last body, which is about to hit.
  heard.simulate(0.1);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::glass));
}

TYPED_TEST_P(PhysicsAdapter, AFallingBodyThatIsPutDownByHandIsSilent) {
  HeardWorld<TypeParam> heard;
  heard.world.add(stone_floor);
  heard.world.add({.centre = {0, 20, 0}, .velocity = {0, -8, 0}});
  heard.simulate(0.1);
  heard.world.place(1, {0, 0.25F, 0});
  heard.world.set_velocity(1, {});
  heard.simulate(0.3);
  EXPECT_EQ(heard.events.size(), 0U);
}

TYPED_TEST_P(PhysicsAdapter, AHitInTheStepThatAddsPlacesOrThrowsABodyIsAsLoudAsAnyOther) {
  constexpr Vec3 touching{0, 0.249F, 0}, falling{0, -6, 0};
  const auto level_db = [](const std::function<void(HeardWorld<TypeParam>&)>& act) {
    HeardWorld<TypeParam> heard;
    heard.world.add(stone_floor);
    heard.world.set_gravity({});
    heard.simulate(0.1);
    act(heard);
    heard.simulate(0.3);
    return db(peak(heard.samples));
  };
  const double usual =
      level_db([&](auto& heard) { heard.world.add({.centre = {0, 0.449F, 0}, .round = true, .velocity = falling}); });
  EXPECT_GT(usual, -40);
  EXPECT_NEAR(level_db([&](auto& heard) { heard.world.add({.centre = touching, .round = true, .velocity = falling}); }),
              usual, 1);
  for (const float waits_at : {0.3F, 9.0F}) {
    const auto place_and_throw = [&](auto& heard) {
      heard.world.add({.centre = {0, waits_at, 0}, .round = true});
      heard.simulate(0.1);
      heard.world.place(1, touching);
      heard.world.set_velocity(1, falling);
    };
    EXPECT_NEAR(level_db(place_and_throw), usual, 1) << waits_at;
  }
}

TYPED_TEST_P(PhysicsAdapter, ABodyRingsByItsCollidersShapeAndIsHollowIfLight) {
  const auto ring = [](const test::TestBody& body) {
    HeardWorld<TypeParam> heard;
    heard.world.add({.centre = stone_floor.centre, .size = stone_floor.size, .density = 0, .material = Material::wood});
    heard.world.add(body);
    heard.simulate(0.5);
    return heard.samples;
  };
  const Signal bar =
      ring({.centre = {0, 0.2F, 0}, .size = {0.5F, 0.03F, 0.03F}, .density = 7800, .material = Material::metal});
  // Euler and Bernoulli give 625 Hz, and shear takes 1 % off.
  EXPECT_GT(band_energy_db(bar, 605, 635), band_energy_db(bar, 500, 600) + 3);
  EXPECT_GT(band_energy_db(bar, 605, 635), band_energy_db(bar, 640, 740) + 3);
  test::TestBody cube{.centre = {0, 0.3F, 0}, .size = {0.3F, 0.3F, 0.3F}, .density = 7800, .material = Material::metal};
  const auto late_db = [&] { return band_energy_db(between(ring(cube), 0.28, 0.5), 600, 3000); };
  const double solid = late_db();  // Its lowest mode is at 5 kHz.
  cube.density = 300;
  EXPECT_GT(late_db(), solid + 10);
}

TYPED_TEST_P(PhysicsAdapter, TheGeometryTellsWhereItsPartsAreAndWhatHasChanged) {
  HeardWorld<TypeParam> heard;
  heard.world.add(stone_floor);
  heard.world.add({.centre = {3, 0.25F, 0}});
  heard.world.add({.centre = {-9, 9, 0}, .sensor = true});
  for (int step = 0; step < 30; ++step) heard.world.step();
  const Geometry& geometry = *heard.engine.geometry();
  std::uint64_t cursor = 0;
  std::array<ChangedBox, 4> boxes{};
  EXPECT_GT(geometry.changes(cursor, boxes).value(), 0U);
  heard.world.step();
  EXPECT_EQ(geometry.changes(cursor, boxes), 0U);

  const PartId crate = heard.cast({{3, 2, 0}, {0, -1, 0}, 5}).part;
  heard.world.place(1, {5, 0.25F, 0});
  EXPECT_LT(distance(geometry.pose(crate).value().position, {5, 0.25F, 0}), 1e-4);
  ASSERT_EQ(geometry.changes(cursor, boxes), 1U);
  EXPECT_NEAR(boxes[0].min.x, 2.75, 0.05);
  EXPECT_NEAR(boxes[0].max.x, 5.25, 0.05);

  heard.world.remove(2);
  EXPECT_EQ(geometry.changes(cursor, boxes), 0U);
  heard.world.remove(1);
  EXPECT_FALSE(geometry.pose(crate));
  ASSERT_EQ(geometry.changes(cursor, boxes), 1U);
  EXPECT_NEAR(boxes[0].min.x, 4.75, 0.05);
}

TYPED_TEST_P(PhysicsAdapter, ACarriageOfSevenBodiesSoundsAsAtRest) {
  HeardWorld<TypeParam> heard;
  const auto add = [&](Vec3 centre, Vec3 size) { heard.world.add({.centre = centre, .size = size}); };
  for (const float side : {-1.0F, 1.0F}) {
    add({0, 1.5F * side, 0}, {4, 0.5F, 13});
    add({1.75F * side, 0, 0}, {0.5F, 2.5F, 13});
    add({0, 0, 6.25F * side}, {3, 2.5F, 0.5F});
  }
  add({-0.5F, 0, 0}, {2, 2.5F, 0.25F});
  heard.world.add({.centre = {0, -3, 0}, .size = {40, 1, 400}, .density = 0});
  heard.world.set_gravity({});
  heard.engine.acoustics().set_settings({.settle_at_once = true});
  const Vec3 ears{-0.7F, 0.3F, 3}, radio{-0.8F, 0, -3};
  const Voice voice =
      heard.engine.play(Sound::from_samples({1, 48000, white_noise(3, 48000, 0.1F)}), {.position = radio});
  Vec3 gone{};
  const auto level_at = [&](float speed) {
    for (std::size_t body = 0; body < 7; ++body) heard.world.set_velocity(body, {0, 0, speed});
    heard.run(0.8, [&] {
      heard.world.step();
      gone.z += speed / 60;
      heard.engine.set_listener({.position = ears + gone});
      heard.engine.set_position(voice, radio + gone);
    });
    return heard.level_db(heard.now() - 0.4, heard.now());
  };
  const double at_rest = level_at(0);
  const float rt60 = heard.engine.acoustics().room().rt60[3];
  for (const float speed : {10.0F, 80.0F}) {
    EXPECT_NEAR(level_at(speed), at_rest, 1) << speed;
    EXPECT_NEAR(heard.engine.acoustics().room().rt60[3] / rt60, 1, 0.1) << speed;
    const Vec3 direction = heard.engine.propagation(voice).path.value_or(Path{}).direction;
    EXPECT_GT(dot(direction, normalized({1.2F, -0.15F, -2.875F})), std::cos(0.1)) << speed;
  }
}

TYPED_TEST_P(PhysicsAdapter, AHitAndAStepRideWithTheDeckThatTheyHappenedOn) {
  for (const float speed : {10.0F, 80.0F}) {
    HeardWorld<TypeParam> heard;
    const Vec3 sailing{speed, 0, 0};
    heard.world.add({.centre = {0, -0.5F, 0}, .size = {6, 1, 6}, .density = 5000, .velocity = sailing});
    heard.world.add({.centre = {1, 0.6F, 0}, .material = Material::metal, .velocity = sailing + Vec3{0, -2, 0}});
    heard.world.set_gravity({});
    float sailed = 0;
    int cues = 0;
    heard.run(0.6, [&] {
      for (const Cue& cue : heard.engine.cues()) {
        EXPECT_NEAR(cue.position.x - sailed, 1, 0.4) << speed << " m/s, at " << heard.now() << " s";
        ++cues;
      }
      heard.world.step();
      sailed += speed / 60;
      heard.engine.set_listener({.position = {sailed, 1.7F, 2}});
      if (heard.samples.size() == 800) heard.engine.physics().footstep({.position = {sailed + 1, 0, 1}});
    });
    EXPECT_GT(cues, 30);
  }
}

TYPED_TEST_P(PhysicsAdapter, AFastBodySoundsTheTriangleThatItHits) {
  for (const float height : {3.0F, 3.3F, 3.6F}) {
    HeardWorld<TypeParam> heard;
    heard.world.add_two_triangles();
    heard.world.add(
        {.centre = {3, height, -3}, .size = {0.1F, 0.1F, 0.1F}, .round = true, .velocity = {0, -60, 0}, .fast = true});
    heard.simulate(0.2);
    EXPECT_TRUE(heard.has(CueKind::impact, Material::grass)) << height;
    EXPECT_FALSE(heard.has(CueKind::impact, Material::stone)) << height;
  }
}

TYPED_TEST_P(PhysicsAdapter, AWallMufflesAnImpact) {
  const auto drop = [](bool walled) {
    HeardWorld<TypeParam> heard;
    heard.world.add(stone_floor);
    heard.world.add({.centre = {0, 1.25F, 0}});
    if (walled)
      heard.world.add({.centre = {0, 0, 2}, .size = {200, 200, 0.3F}, .density = 0, .material = Material::stone});
    heard.simulate(0.8);
    EXPECT_EQ(heard.events.at(0).muffled, walled);
    return rms_db(heard.samples);
  };
  EXPECT_LT(drop(true), drop(false) - 12);
}

TYPED_TEST_P(PhysicsAdapter, DetachingLeavesTheWorldSilentAndTheEngineWithoutIt) {
  HeardWorld<TypeParam> heard;
  heard.world.add(stone_floor);
  heard.world.add({.centre = {0, 1, 0}});
  heard.simulate(0.1);
  heard.world.audio.reset();
  heard.simulate(1);
  EXPECT_TRUE(heard.events.empty());
  EXPECT_EQ(heard.engine.geometry(), nullptr);
}

REGISTER_TYPED_TEST_SUITE_P(PhysicsAdapter, ACrateIsHeardOnTimeAndSofterFromLowerDown, ABallRollsAudiblyAndStops,
                            APushedCrateSlides, APaneShatters, AStackAtRestIsSilent, StrongGravityIsNoImpact,
                            ABodyWithNoMaterialGetsAGuess, AMeshHasAMaterialForEachTriangle,
                            RaysSkipSensorsLayersAndOwnBodies, ASensorMakesNoSound, AWallMufflesAnImpact,
                            ACharacterWalksAndPushesAgainstAWallInSilence,
                            WhatClearsTheFloorByACentimetreDoesNotScrapeIt, WhatRidesOnATurningBodyDoesNotRoll,
                            RemovingBodiesLosesNoOtherBodysHit, AFallingBodyThatIsPutDownByHandIsSilent,
                            AHitInTheStepThatAddsPlacesOrThrowsABodyIsAsLoudAsAnyOther,
                            ABodyRingsByItsCollidersShapeAndIsHollowIfLight,
                            TheGeometryTellsWhereItsPartsAreAndWhatHasChanged, ACarriageOfSevenBodiesSoundsAsAtRest,
                            AHitAndAStepRideWithTheDeckThatTheyHappenedOn, AFastBodySoundsTheTriangleThatItHits,
                            DetachingLeavesTheWorldSilentAndTheEngineWithoutIt);

}  // namespace knell::test
