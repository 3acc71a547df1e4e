#include "adapters/bullet_memory/tumbling_memory.hpp"
#include "adapters/jolt/jolt_world.hpp"

namespace knell::test {
namespace {

/// Stands between Jolt and the adapter, and traps the adapter's calls.
struct TrappingListener final : JPH::ContactListener {
  explicit TrappingListener(JPH::ContactListener& trapped) : adapter(trapped) {}

  void OnContactAdded(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                      JPH::ContactSettings& settings) override {
    const Trap trap(counts);
    adapter.OnContactAdded(first, second, manifold, settings);
  }
  void OnContactPersisted(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                          JPH::ContactSettings& settings) override {
    const Trap trap(counts);
    adapter.OnContactPersisted(first, second, manifold, settings);
  }

  JPH::ContactListener& adapter;
  Trapped counts;
};

TEST(JoltMemory, TumblingBodiesAllocateNothingOnceWarm) {
  Engine engine;
  JoltWorld world(engine);
  TrappingListener listener(*world.system.GetContactListener());
  world.system.SetContactListener(&listener);
  expect_no_allocation_once_warm(engine, world, listener.counts);
}

}  // namespace
}  // namespace knell::test
