#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "knell/engine.hpp"
#include "knell/physics.hpp"
#include "src/physics/test_body.hpp"
#include "src/realtime/trap.hpp"

namespace knell::test {

/// `counts` is what the caller traps of each step: the adapter's share, since a physics engine allocates too.
template <class World>
void expect_no_allocation_once_warm(Engine& engine, World& world, Trapped& counts) {
  for (int id = 0; id < 8; ++id) engine.physics().preload(static_cast<Material>(id));
  fill_tumbler(world, 500);
  std::vector<float> mix(1600);
  std::uint64_t started_cold = 0;
  for (int frame = 0; frame < 240; ++frame) {
    if (frame == 120) {
      counts = {};
      started_cold = engine.stats().started;
    }
    if (frame > 120 && frame % 10 == 0) world.remove(frame);
    world.set_gravity(tumbling_gravity(frame));
    world.step();
    const Trap updating(counts);
    engine.update(1.0 / 60);
    engine.render(mix);
  }
  EXPECT_GT(engine.stats().started, started_cold + 100);
  EXPECT_EQ(counts.allocations, 0);
}

}  // namespace knell::test
