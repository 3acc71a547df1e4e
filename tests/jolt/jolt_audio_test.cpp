#include "jolt_world.hpp"
#include "physics/adapter_suite.hpp"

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
  heard.world.audio.reset();
  heard.world.system.SetContactListener(&game);
  heard.world.attach(heard.engine, true);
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
