#include "jolt_world.hpp"
#include "src/physics/adapter_suite.hpp"

#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/SoftBody/SoftBodyContactListener.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>

namespace knell::test {

INSTANTIATE_TYPED_TEST_SUITE_P(Jolt, PhysicsAdapter, JoltWorld);

TEST(JoltAudio, HandsEveryCallOnToTheGamesListener) {
  struct Counter final : JPH::ContactListener {
    void OnContactAdded(const JPH::Body&, const JPH::Body&, const JPH::ContactManifold&,
                        JPH::ContactSettings&) override {
      ++added;
    }
    void OnContactRemoved(const JPH::SubShapeIDPair&) override { ++removed; }
    int added = 0, removed = 0;
  } game;
  HeardWorld<JoltWorld> heard;
  heard.world.attach_after(heard.engine, true, game);
  heard.world.add(stone_floor);
  heard.world.add({.centre = {0, 1, 0}});
  heard.simulate(2);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::wood));
  EXPECT_GT(game.added, 0);
  EXPECT_EQ(game.removed, game.added);
  heard.world.audio.reset();
  EXPECT_EQ(heard.world.system.GetContactListener(), &game);
}

TEST(JoltAudio, AShapeGivesItsMaterialToEveryBodyThatHasIt) {
  HeardWorld<JoltWorld> heard;
  const JPH::Ref<JPH::Shape> bottle = new JPH::SphereShape(0.2F);
  heard.world.audio->set_material(*bottle, Material::glass);
  heard.world.add(stone_floor);
  heard.world.add({.centre = {0, 1, 0}, .material = {}}, bottle);
  heard.simulate(0.6);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::glass));
}

TEST(JoltAudio, AScaledChildOfACompoundKeepsItsMaterial) {
  HeardWorld<JoltWorld> heard;
  const JPH::Ref<JPH::Shape> slab = new JPH::BoxShape({1, 0.1F, 1}), pane = new JPH::ScaledShape(slab, {1, 1, 2});
  JPH::StaticCompoundShapeSettings table;
  table.AddShape({-1, 0, 0}, JPH::Quat::sIdentity(), slab);
  table.AddShape({1, 0, 0}, JPH::Quat::sIdentity(), pane);
  heard.world.add({.density = 0, .material = {}}, table.Create().Get());
  heard.world.audio->set_material(*pane, Material::glass);
  EXPECT_EQ(heard.cast({{1, 1, 0}, {0, -1, 0}, 5}).material, Material::glass);
  EXPECT_EQ(heard.cast({{-1, 1, 0}, {0, -1, 0}, 5}).material, Material::stone);
}

TEST(JoltAudio, WhatABeltOrATurntableCarriesIsSilent) {
  struct Conveyor final : JPH::ContactListener {
    void OnContactPersisted(const JPH::Body&, const JPH::Body&, const JPH::ContactManifold&,
                            JPH::ContactSettings& settings) override {
      (turns ? settings.mRelativeAngularSurfaceVelocity : settings.mRelativeLinearSurfaceVelocity) =
          turns ? JPH::Vec3(0, 0.7F, 0) : JPH::Vec3(1.4F, 0, 0);
    }
    bool turns = false;
  } game;
  for (const bool turns : {false, true}) {
    game.turns = turns;
    HeardWorld<JoltWorld> heard;
    heard.world.attach_after(heard.engine, true, game);
    heard.world.add(stone_floor);
    heard.world.add({.centre = {2, 0.25F, 0}});
    heard.simulate(2);
    EXPECT_TRUE(heard.has(CueKind::slide, Material::wood)) << "until it has caught up";
    EXPECT_NEAR(heard.world.system.GetBodyInterface().GetLinearVelocity(heard.world.bodies[1]).Length(), 1.4, 0.1);
    EXPECT_LT(heard.level_db(1.7, 2), -100) << turns;
  }
}

TEST(JoltAudio, AKinematicBodyGoesThroughAWallInSilence) {
  HeardWorld<JoltWorld> heard;
  heard.world.add({.density = 0});
  JPH::BodyCreationSettings probe(new JPH::SphereShape(0.2F), JPH::RVec3(-1, 0, 0), JPH::Quat::sIdentity(),
                                  JPH::EMotionType::Kinematic, 0);
  probe.mCollideKinematicVsNonDynamic = true;
  probe.mLinearVelocity = {3, 0, 0};
  heard.world.system.GetBodyInterface().CreateAndAddBody(probe, JPH::EActivation::Activate);
  heard.simulate(0.7);
  EXPECT_EQ(heard.events.size(), 0U);
}

TEST(JoltAudio, ABodyThatWakesDuringAStepHasNotMoved) {
  HeardWorld<JoltWorld> heard;
  heard.world.add(stone_floor);
  heard.world.add({.centre = {0, 0.25F, 0}, .size = {3, 0.5F, 1}});
  heard.world.set_gravity({0, -50, 0});
  heard.world.system.GetBodyInterface().DeactivateBody(heard.world.bodies[1]);
  for (const float x : {-1.0F, 1.0F}) heard.world.add({.centre = {x, 0.75F, 0}});
  heard.simulate(0.3);
  EXPECT_EQ(heard.events.size(), 0U);
}

/// Half a metre across, of 125 vertices.
void add_soft_cube(JoltWorld& world, Vec3 centre) {
  const JPH::SoftBodyCreationSettings cube(JPH::SoftBodySharedSettings::sCreateCube(5, 0.125F),
                                           JPH::RVec3(jolt_vector(centre)), JPH::Quat::sIdentity(), 0);
  world.system.GetBodyInterface().CreateAndAddSoftBody(cube, JPH::EActivation::Activate);
}

TEST(JoltAudio, ASoftBodyLandsOnTimeOnTheTriangleUnderIt) {
  HeardWorld<JoltWorld> heard;
  heard.world.add_two_triangles();
  add_soft_cube(heard.world, {-2, 2.25F, 1});
  heard.simulate(4);
  const double late = onset(heard.samples, 1e-3) - std::sqrt(2 * 2 / 9.81);
  RecordProperty("late_ms", std::to_string(1000 * late));
  RecordProperty("events", std::to_string(heard.events.size()));
  EXPECT_LT(std::abs(late), 0.04);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::rubber) && heard.has(CueKind::impact, Material::metal));
  EXPECT_FALSE(heard.events.at(0).muffled);
  EXPECT_LT(heard.events.back().time, 2);
}

TEST(JoltAudio, ACrateHitsASoftBodyAndTheGameStillHearsOfIt) {
  struct Counter final : JPH::SoftBodyContactListener {
    void OnSoftBodyContactAdded(const JPH::Body&, const JPH::SoftBodyManifold&) override { ++added; }
    int added = 0;
  } game;
  HeardWorld<JoltWorld> heard;
  heard.world.audio.reset();
  heard.world.system.SetSoftBodyContactListener(&game);
  heard.world.attach(heard.engine, true);
  heard.world.add(stone_floor);
  add_soft_cube(heard.world, {0, 0.25F, 0});
  heard.world.add({.centre = {0, 1.5F, 0}, .density = 100});
  heard.simulate(0.3);
  EXPECT_TRUE(heard.events.empty());
  heard.simulate(0.15);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::wood) && heard.has(CueKind::impact, Material::rubber));
  EXPECT_GT(game.added, 0);
  heard.world.audio.reset();
  EXPECT_EQ(heard.world.system.GetSoftBodyContactListener(), &game);
}

TEST(JoltAudio, SoundsTheSameOnAnyNumberOfJobThreads) {
  const auto tumble = [](int workers) {
    Listening heard;
    JoltWorld world(heard.engine, false, workers);
    fill_tumbler(world, 300);
    heard.run(1.2, [&] { world.step(); });
    return heard.samples;
  };
  const Signal alone = tumble(0);
  EXPECT_GT(rms_db(alone), -40);
  EXPECT_EQ(tumble(3), alone);
}

}  // namespace knell::test
