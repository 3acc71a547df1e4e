#include <functional>

#include "adapters/bullet/bullet_world.hpp"
#include "tumbling_memory.hpp"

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
  Trapped counts;
  std::optional<Trap> trap;
  TrapSwitch before([&] { trap.emplace(counts); }), after([&] { trap.reset(); });
  BulletWorld world(engine, false);
  world.audio.reset();
  world.world.addAction(&before);
  world.attach(engine, false);
  world.world.addAction(&after);
  expect_no_allocation_once_warm(engine, world, counts);
}

}  // namespace
}  // namespace knell::test
