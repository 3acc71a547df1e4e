#include "bullet_world.hpp"
#include "physics/adapter_suite.hpp"

namespace knell::test {

INSTANTIATE_TYPED_TEST_SUITE_P(Bullet, PhysicsAdapter, BulletWorld);

TEST(BulletAudio, LeavesTheGamesTickCallbackAlone) {
  HeardWorld<BulletWorld> heard;
  int ticks = 0;
  heard.world.world.setInternalTickCallback(
      [](btDynamicsWorld* world, btScalar) { ++*static_cast<int*>(world->getWorldUserInfo()); }, &ticks);
  heard.world.audio.reset();
  heard.world.attach(heard.engine, true);
  heard.world.add(stone_floor);
  heard.world.add({.centre = {0, 1, 0}});
  heard.simulate(1);
  EXPECT_EQ(ticks, 60);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::wood));
}

TEST(BulletAudio, ACompoundHasAMaterialForEachChild) {
  btBoxShape slab({1, 0.1F, 1});
  HeardWorld<BulletWorld> heard;
  auto table = std::make_unique<btCompoundShape>();
  for (const float x : {-1.0F, 1.0F}) table->addChildShape(btTransform(btQuaternion::getIdentity(), {x, 0, 0}), &slab);
  heard.world.add({.density = 0}, std::move(table));
  heard.world.audio->set_materials(*heard.world.bodies[0], {Material::carpet, Material::glass});
  heard.world.add({.centre = {1, 1, 0}});
  heard.simulate(0.6);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::glass));
  EXPECT_EQ(heard.cast({{-1, 1, 0}, {0, -1, 0}, 5}).material, Material::carpet);
}

}  // namespace knell::test
