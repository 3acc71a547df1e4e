#include <BulletDynamics/Featherstone/btMultiBodyConstraintSolver.h>
#include <BulletDynamics/Featherstone/btMultiBodyDynamicsWorld.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>
#include <btBulletDynamicsCommon.h>
#include <gtest/gtest.h>

#include "knell/bullet.hpp"
#include "src/physics/listening.hpp"

namespace knell::test {
namespace {

/// A multibody of 10 kg balls over a stone floor. One of them, the base or the last link, is wood and can touch it.
struct HeardMultibody : Listening {
  static constexpr btScalar radius = 0.25F, mass = 10;
  static btVector3 inertia() { return btVector3(1, 1, 1) * (0.4F * mass * radius * radius); }

  HeardMultibody(int links, bool fixed_base) : body(links, mass, inertia(), fixed_base, false), ball(&body, links - 1) {
    engine.set_listener({.position = {0, 1.7F, 4}});
    world.setGravity({0, -9.81F, 0});
    world.addRigidBody(&floor);
    body.setLinearDamping(0);
    body.setAngularDamping(0);
  }
  ~HeardMultibody() { world.removeCollisionObject(&ball); }

  void drop_from(const btVector3& base) {
    body.setBasePos(base);
    body.finalizeMultiDof();
    ball.setCollisionShape(&round);
    if (ball.m_link < 0) body.setBaseCollider(&ball);
    if (ball.m_link >= 0) body.getLink(ball.m_link).m_collider = &ball;
    btAlignedObjectArray<btQuaternion> turns;
    btAlignedObjectArray<btVector3> places;
    body.updateCollisionObjectWorldTransforms(turns, places);
    world.addMultiBody(&body);
    world.addCollisionObject(&ball, btBroadphaseProxy::DefaultFilter, btBroadphaseProxy::AllFilter);
    BulletAudio audio{engine, world, {.geometry = false}};
    audio.set_material(ball, Material::wood);
    run(0.9, [&] { world.stepSimulation(1.0F / 60, 0); });
  }

  btBoxShape slab{{20, 1, 20}};
  btSphereShape round{radius};
  btRigidBody floor{[this] {
    btRigidBody::btRigidBodyConstructionInfo info{0, nullptr, &slab};
    info.m_startWorldTransform.setOrigin({0, -1, 0});
    return info;
  }()};
  btMultiBody body;
  btMultiBodyLinkCollider ball;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btMultiBodyConstraintSolver solver;
  btMultiBodyDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

double db_of_hit_at(float speed, Vec3 place) {
  Listening heard;
  heard.engine.set_listener({.position = {0, 1.7F, 4}});
  heard.engine.impact({.position = place,
                       .a = Material::wood,
                       .b = Material::stone,
                       .speed = speed,
                       .mass = 10,
                       .shape = Shape::sphere(0.25F),
                       .spot = Vec3{0, -1, 0}});
  heard.run(0.3);
  return db(peak(heard.samples));
}

TEST(BulletMultibody, AFreeBaseLandsOnTimeAndAsLoudAsItsSpeed) {
  HeardMultibody heard{0, false};
  heard.drop_from({0, 2.25F, 0});
  EXPECT_NEAR(onset(heard.samples, 1e-3), std::sqrt(2 * 2 / 9.81), 0.04);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::wood) && heard.has(CueKind::impact, Material::stone));
  EXPECT_NEAR(db(peak(heard.samples)), db_of_hit_at(std::sqrt(2 * 9.81F * 2), {}), 3);
}

TEST(BulletMultibody, AHammerOnAFixedHingeHitsAtTheSpeedOfItsSwing) {
  // The head is welded to the end of a light arm, 3 m from the hinge, and falls 1 m from level.
  HeardMultibody heard{2, true};
  const btQuaternion level = btQuaternion::getIdentity();
  heard.body.setupRevolute(0, 0.01F, {1e-3F, 1e-3F, 1e-3F}, -1, level, {0, 0, 1}, {0, 0, 0}, {1, 0, 0});
  heard.body.setupFixed(1, HeardMultibody::mass, HeardMultibody::inertia(), 0, level, {1, 0, 0}, {1, 0, 0});
  heard.drop_from({-3, 1.25F, 0});
  EXPECT_NEAR(onset(heard.samples, 1e-3), std::sqrt(2 * 1 / 9.81), 0.04);
  EXPECT_NEAR(db(peak(heard.samples)), db_of_hit_at(0.94F * std::sqrt(2 * 9.81F), {}), 3);
}

}  // namespace
}  // namespace knell::test
