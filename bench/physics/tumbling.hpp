#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "knell/engine.hpp"
#include "knell/material.hpp"
#include "knell/physics.hpp"
#include "src/physics/test_body.hpp"
#include "support/timing.hpp"

namespace knell::bench {

/// Steps one world of tumbling bodies with knell attached and detached in turn, and prints what hearing it costs: the
/// step's extra time and the whole of `Engine::update()`, over the time of the plain steps on either side.
template <class World>
void time_tumbling(const char* name, int bodies) {
  constexpr int settling_steps = 60, rounds = 150;
  Engine engine;
  for (int id = 0; id < 8; ++id) engine.physics().preload(static_cast<Material>(id));
  World world(engine, false);
  test::fill_tumbler(world, bodies);
  int frame = 0;
  const auto timed_step = [&](bool heard) {
    world.audio.reset();
    if (heard) world.attach(engine, false);
    world.set_gravity(test::tumbling_gravity(frame++));
    return cpu_seconds([&] { world.step(); });
  };
  for (int step = 0; step < settling_steps; ++step) timed_step(false);

  std::vector<double> steps, reading, updating;
  std::vector<float> mix(1600);
  double before = timed_step(false);
  for (int round = 0; round < rounds; ++round) {
    const double heard = timed_step(true), update = cpu_seconds([&] { engine.update(1.0 / 60); });
    engine.render(mix);
    const double after = timed_step(false), plain = (before + after) / 2;
    steps.push_back(plain);
    reading.push_back(heard / plain - 1);
    updating.push_back(update / plain);
    before = after;
  }
  const double step = median(steps), reading_share = median(reading), update_share = median(updating);
  std::printf("| %s | %d | %.2f ms | %.1f %% | %.1f %% | %.1f %% | %.0f µs |\n", name, bodies, 1e3 * step,
              100 * reading_share, 100 * update_share, 100 * (reading_share + update_share),
              1e6 * step * (reading_share + update_share));
}

/// Prints the head of the table, and calls `time_worlds` with each usual number of bodies, or with the one argument.
template <class TimeWorlds>
int tumbling_main(int argc, char** argv, TimeWorlds time_worlds) {
  const std::vector<int> sizes = argc > 1 ? std::vector{std::stoi(argv[1])} : std::vector{20, 200, 2000};
  if (sizes[0] < 1 || sizes[0] > 20000) {
    std::fputs("give a number of bodies from 1 to 20000\n", stderr);
    return 2;
  }
  std::puts("| world | bodies | its step | reading contacts | `Engine::update()` | together | that is |");
  std::puts("|---|---|---|---|---|---|---|");
  for (const int bodies : sizes) time_worlds(bodies);
  return 0;
}

}  // namespace knell::bench
