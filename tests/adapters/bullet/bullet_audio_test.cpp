#include <atomic>
#include <thread>

#include "bullet_world.hpp"
#include "knell/random.hpp"
#include "src/physics/adapter_suite.hpp"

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

TEST(BulletAudio, ARayFromCloseBesideABoxMeetsIt) {
  HeardWorld<BulletWorld> heard;
  heard.world.add({.density = 0}, std::make_unique<btBoxShape>(btVector3{1, 2, 3}));
  for (const float gap : {0.002F, 0.008F, 1.0F}) {
    const RayHit hit = heard.cast({{1 + gap, 0.5F, 0}, {-0.8F, 0, 0.6F}, 5});
    EXPECT_NEAR(hit.distance, gap / 0.8F, 1e-5);
    EXPECT_EQ(hit.normal, (Vec3{1, 0, 0}));
    EXPECT_FALSE(heard.cast({{1 + gap, 0.5F, 0}, {0, 0, 1}, 5}));
  }
  EXPECT_FALSE(heard.cast({{0.9F, 0, 0}, {1, 0, 0}, 5})) << "from inside";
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

TEST(BulletAudio, ACompoundOfMeshesHasAMaterialForEachChildToo) {
  btTriangleMesh tile;
  tile.addTriangle({-1, 0, -1}, {1, 0, 1}, {1, 0, -1});
  tile.addTriangle({-1, 0, -1}, {-1, 0, 1}, {1, 0, 1});
  btBvhTriangleMeshShape mesh(&tile, true);
  for (const bool with_tree : {true, false}) {
    HeardWorld<BulletWorld> heard;
    auto floor = std::make_unique<btCompoundShape>(with_tree);
    for (const float x : {-2.0F, 0.0F, 2.0F})
      floor->addChildShape(btTransform(btQuaternion::getIdentity(), {x, 0, 0}), &mesh);
    heard.world.add({.density = 0}, std::move(floor));
    heard.world.audio->set_materials(*heard.world.bodies[0], {Material::carpet, Material::snow, Material::glass});
    heard.world.add({.centre = {2, 1, 0}, .round = true});
    heard.simulate(0.6);
    EXPECT_TRUE(heard.has(CueKind::impact, Material::glass));
    EXPECT_EQ(heard.cast({{-2.5F, 1, 0}, {0, -1, 0}, 5}).material, Material::carpet);
    EXPECT_EQ(heard.cast({{0.5F, 1, 0}, {0, -1, 0}, 5}).material, Material::snow);
  }
}

TEST(BulletAudio, CastsOnAnotherThreadAgreeWithTheGamesOwnAndLeaveThemAlone) {
  btDbvtBroadphase tree;
  btAxisSweep3 sweep({-50, -50, -50}, {50, 50, 50}, 256);
  btSimpleBroadphase list(256);
  for (btBroadphaseInterface* broadphase : std::array<btBroadphaseInterface*, 3>{&tree, &sweep, &list}) {
    Random random(1);
    const auto anywhere = [&] { return Vec3{random.uniform(-30, 30), 0, random.uniform(-30, 30)}; };
    btCylinderShape pillar({1, 2, 1});  // At a box, the game's own cast is up to 1 cm out, and knell's is exact.
    std::vector<btCollisionObject> pillars(200);
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDiscreteDynamicsWorld world{&dispatcher, broadphase, nullptr, &configuration};
    for (btCollisionObject& each : pillars) {
      each.setCollisionShape(&pillar);
      each.getWorldTransform().setOrigin(bullet_vector(anywhere()));
      world.addCollisionObject(&each, btBroadphaseProxy::StaticFilter, btBroadphaseProxy::DefaultFilter);
    }
    Engine engine;
    const BulletAudio audio{engine, world};
    const auto games_own = [&](const Ray& ray) {
      const btVector3 from = bullet_vector(ray.origin), to = bullet_vector(ray.origin + ray.direction * ray.length);
      btCollisionWorld::ClosestRayResultCallback nearest{from, to};
      world.rayTest(from, to, nearest);
      return nearest.hasHit() ? BulletAudio::id_of(*nearest.m_collisionObject) : 0;
    };
    std::vector<Ray> rays(100);
    std::vector<BodyId> right;
    right.reserve(rays.size());
    for (Ray& ray : rays) right.push_back(games_own(ray = {anywhere(), normalized(anywhere()), 20}));

    std::atomic<int> wrong{0};
    std::thread job([&] {
      std::vector<RayHit> hits(rays.size());
      for (int round = 0; round < 40; ++round) {
        engine.geometry()->cast(rays, hits);
        wrong += std::ranges::equal(hits, right, {}, &RayHit::body) ? 0 : 1;
      }
    });
    for (int round = 0; round < 40; ++round) wrong += std::ranges::equal(rays, right, {}, games_own) ? 0 : 1;
    job.join();
    EXPECT_EQ(wrong, 0);
  }
}

TEST(BulletAudio, ABodyThatIsFrozenInFlightIsStill) {
  HeardWorld<BulletWorld> heard;
  heard.world.add({.size = {2, 0.5F, 2}, .velocity = {3, 0, 0}});
  heard.simulate(1.0 / 60);
  heard.world.remove(0);
  heard.world.bodies[0]->setMassProps(0, {0, 0, 0});  // Its velocity stays, but the solver no longer reads it.
  heard.world.world.addRigidBody(heard.world.bodies[0].get());
  heard.world.add({.centre = {0, heard.world.height_of(0) + 0.5F, 0}});
  heard.simulate(0.5);
  EXPECT_EQ(heard.events.size(), 0U);
}

}  // namespace knell::test
