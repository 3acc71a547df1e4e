#include <BulletSoftBody/btDeformableBodySolver.h>
#include <BulletSoftBody/btDeformableMultiBodyConstraintSolver.h>
#include <BulletSoftBody/btDeformableMultiBodyDynamicsWorld.h>
#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <gtest/gtest.h>

#include <memory>

#include "bullet_world.hpp"
#include "src/physics/listening.hpp"

namespace knell::test {
namespace {

/// A game's own deformable world, with a floor and a square of cloth that falls at 5 m/s.
struct ClothWorld : Listening {
  explicit ClothWorld(float height) {
    solver.setDeformableSolver(&soft_solver);
    world.addRigidBody(&floor);
    cloth.reset(btSoftBodyHelpers::CreatePatch(world.getWorldInfo(), {-1, height, -1}, {1, height, -1}, {-1, height, 1},
                                               {1, height, 1}, 3, 3, 0, true));
    cloth->getCollisionShape()->setMargin(0.02F);
    cloth->m_cfg.collisions = btSoftBody::fCollision::SDF_RD | btSoftBody::fCollision::SDF_RDN;
    cloth->setVelocity({0, -5, 0});
    world.addSoftBody(cloth.get());
  }
  ~ClothWorld() { world.removeSoftBody(cloth.get()); }

  void simulate(double seconds) {
    run(seconds, [&] { world.stepSimulation(1.0F / 60, 4, 1.0F / 240); });
  }

  btBoxShape slab{{5, 0.5F, 5}};
  btRigidBody floor{0, nullptr, &slab};
  btSoftBodyRigidBodyCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btDeformableBodySolver soft_solver;
  btDeformableMultiBodyConstraintSolver solver;
  btDeformableMultiBodyDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration, &soft_solver};
  std::unique_ptr<btSoftBody> cloth;
  BulletAudio audio{engine, world};
};

TEST(BulletDeformable, AGamesOwnSoftBodyLandsAsRubber) {
  ClothWorld heard(1);
  heard.simulate(0.2);
  EXPECT_TRUE(heard.has(CueKind::impact, Material::rubber) && heard.has(CueKind::impact, Material::stone));
}

TEST(BulletDeformable, ANewSoftBodyDoesNotInheritTheSpeedOfOneThatHadItsMemory) {
  ClothWorld heard(3);
  heard.simulate(0.05);
  heard.world.removeSoftBody(heard.cloth.get());
  heard.cloth->translate({0, 0.51F - heard.cloth->m_nodes[0].m_x.y(), 0});
  heard.cloth->setVelocity({0, 0, 0});
  heard.world.addSoftBody(heard.cloth.get());
  heard.simulate(0.1);
  EXPECT_EQ(heard.events.size(), 0U);
}

}  // namespace
}  // namespace knell::test
