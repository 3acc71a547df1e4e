#include "adapters/jolt/jolt_world.hpp"
#include "physics/tumbling.hpp"

namespace {

/// Jolt does more work once it has any contact listener, even one that does nothing. This world always has one.
struct ListenedWorld : knell::test::JoltWorld {
  ListenedWorld(knell::Engine& engine, bool geometry) : JoltWorld(engine, geometry) {
    attach_after(engine, geometry, idle);
  }
  JPH::ContactListener idle;
};

}  // namespace

int main(int argc, char** argv) {
  return knell::bench::tumbling_main(argc, argv, [](int bodies) {
    knell::bench::time_tumbling<knell::test::JoltWorld>("Jolt", bodies);
    knell::bench::time_tumbling<ListenedWorld>("Jolt, with a listener of its own", bodies);
  });
}
