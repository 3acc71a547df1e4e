#include <gtest/gtest.h>

#include "bullet/bullet_world.hpp"
#include "knell/engine.hpp"
#include "knell/physics.hpp"
#include "realtime/trap.hpp"

namespace knell::test {
namespace {

/// Bullet runs its actions in order, so a pair of these traps just the one between them.
struct TrapSwitch final : btActionInterface {
  explicit TrapSwitch(std::function<void()> act) : flip(std::move(act)) {}
  void updateAction(btCollisionWorld* /*world*/, btScalar /*seconds*/) override { flip(); }
  void debugDraw(btIDebugDraw* /*drawer*/) override {}
  std::function<void()> flip;
};

TEST(PhysicsMemory, TumblingBodiesAllocateNothingOnceWarm) {
  Engine engine;
  for (int id = 0; id < 8; ++id) engine.physics().preload(static_cast<Material>(id));
  Trapped counts;
  std::optional<Trap> trap;
  TrapSwitch before([&] { trap.emplace(counts); }), after([&] { trap.reset(); });
  BulletWorld world(engine, false);
  fill_tumbler(world, 500);
  world.audio.reset();
  world.world.addAction(&before);
  world.attach(engine, false);
  world.world.addAction(&after);

  std::vector<float> mix(1600);
  std::uint64_t started_cold = 0;
  for (int frame = 0; frame < 240; ++frame) {
    if (frame == 120) {
      counts = {};
      started_cold = engine.stats().started;
    }
    world.set_gravity(tumbling_gravity(frame));
    world.step();
    const Trap updating(counts);
    engine.update(1.0 / 60);
    engine.render(mix);
  }
  EXPECT_GT(engine.stats().started, started_cold + 100);
  EXPECT_EQ(counts.allocations, 0);
}

}  // namespace
}  // namespace knell::test
