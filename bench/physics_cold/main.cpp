// What first hits cost: the slowest Engine::update() of a collapse, and its mixing, in a fresh engine and in
// one that has preloaded.

#include <algorithm>
#include <cstdio>
#include <deque>
#include <vector>

#include "knell/engine.hpp"
#include "knell/material.hpp"
#include "knell/physics.hpp"
#include "knell/random.hpp"
#include "support/timing.hpp"

namespace knell::bench {
namespace {

constexpr int collapsing_bodies = 200;

Material material_numbered(int number) { return static_cast<Material>(number % MaterialTable::built_in_count); }

/// Bodies of every material and size land together, bounce for a second, then roll and slide. Some break.
void report_collapse(Physics& physics, int frame, std::uint64_t seed) {
  Random chance(seed * 1000 + frame);
  for (int number = 0; number < collapsing_bodies; ++number) {
    Random own(seed * 1000 + number);
    const Vec3 sides = Vec3{1, own.uniform(0.05F, 1), own.uniform(0.3F, 1)} * own.uniform(0.1F, 2);
    const ContactBody body{.id = static_cast<BodyId>(number + 1),
                           .material = material_numbered(number),
                           .mass = own.uniform(0.5F, 80),
                           .size = sides.x,
                           .shape = number % 4 == 0 ? Shape::sphere(sides.x / 2)
                                                    : Shape{number % 4 == 1 ? Form::usual : Form::box, sides}};
    const Vec3 point{own.uniform(-6, 6), 0, own.uniform(-6, 6)}, travel{own.uniform(0.5F, 4), 0, 0};
    const bool hits = frame == 0 || (frame < 60 && chance.chance(0.1F));
    physics.report(Contact{.a = body,
                           .b = {.material = material_numbered(static_cast<int>(own.below(100)))},
                           .point = point,
                           .normal = {0, 1, 0},
                           .velocity = Vec3{0, hits ? -chance.uniform(1, 9) : 0, 0} + travel * (number % 2 ? 1.0F : 0),
                           .travel = travel});
    if (frame == 0 && number % 51 == 0) physics.report(Break{.body = body, .position = point});
  }
}

void time_collapse(const char* name, bool preloaded) {
  std::vector<double> slowest, mixing;
  std::uint64_t sounds = 0;
  std::vector<float> mix(1600);
  std::deque<Engine> engines;  // All are kept, so that each must get fresh pages from the system, as in a game.
  for (std::uint64_t seed = 1; seed <= 15; ++seed) {
    Engine& engine = engines.emplace_back();
    for (int id = 0; preloaded && id < int{MaterialTable::built_in_count}; ++id) {
      engine.physics().preload(material_numbered(id));
    }
    slowest.push_back(0);
    mixing.push_back(0);
    for (int frame = 0; frame < 120; ++frame) {
      report_collapse(engine.physics(), frame, seed);
      slowest.back() = std::max(slowest.back(), cpu_seconds([&] { engine.update(1.0 / 60); }));
      const double mixed = cpu_seconds([&] { engine.render(mix); });
      if (frame < 60) mixing.back() += mixed;
    }
    sounds += engine.stats().started;
  }
  std::printf("| %s | %.2f ms | %.2f ms | %.1f %% | %llu |\n", name, 1000 * median(slowest),
              1000 * percentile(slowest, 1), 100 * median(mixing), static_cast<unsigned long long>(sounds));
}

}  // namespace
}  // namespace knell::bench

int main() {
  std::puts(
      "| sounds | slowest `update()`, median collapse | worst of 15 | mixing the first second, of a core | sounds "
      "played |\n|---|---|---|---|---|");
  knell::bench::time_collapse("cold", false);
  knell::bench::time_collapse("preloaded", true);
}
