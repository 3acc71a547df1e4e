// The cost of walls, ways and rooms alone, with a listener walking through random houses among drifting sounds.

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "support/acoustic_rig.hpp"
#include "support/house.hpp"
#include "support/timing.hpp"

namespace {

using knell::Vec3;
using knell::bench::AcousticRig;
using knell::bench::cpu_seconds;
using knell::bench::House;

void measure(int sounds, std::size_t triangles) {
  constexpr std::size_t updates = 600;
  std::vector<double> times, settling;
  double total = 0, rays = 0;
  const std::uint64_t houses = triangles > 0 ? 2 : 5;
  for (std::uint64_t seed = 1; seed <= houses; ++seed) {
    const House house{seed};
    knell::Random random{seed};
    const std::vector<Vec3> walk = house.walk(updates, 1.4F * AcousticRig::frame, random);
    AcousticRig rig{house.geometry(triangles), walk[0]};
    std::vector<Vec3> homes;
    for (int i = 0; i < sounds; ++i) rig.add(homes.emplace_back(house.random_point(random)));
    settling.push_back(cpu_seconds([&] { rig.update(); }));
    rays -= static_cast<double>(rig.face().rays().total);
    for (std::size_t step = 0; step < updates; ++step) {
      rig.listener.position = walk[step];
      for (std::size_t i = 0; i < homes.size(); ++i) {
        const float angle = static_cast<float>(step) * AcousticRig::frame + static_cast<float>(i);
        rig.sources[i].position = homes[i] + Vec3{std::cos(angle), 0, std::sin(angle)} * 0.4F;
      }
      total += times.emplace_back(cpu_seconds([&] { rig.update(); }));
    }
    rays += static_cast<double>(rig.face().rays().total);
  }
  const auto count = static_cast<double>(times.size());
  std::printf("%6d %10zu %10.0f %10.0f %11.0f %12.1f\n", sounds, triangles, total / count * 1e6,
              knell::bench::percentile(times, 0.99) * 1e6, rays / count, knell::bench::median(settling) * 1e3);
}

}  // namespace

int main(int argc, char** argv) {
  std::printf("sounds  triangles  µs/update  99th %%ile rays/update  settling ms\n");
  if (argc > 1) {
    measure(std::clamp(std::atoi(argv[1]), 0, 4096), 0);
    return 0;
  }
  for (const int sounds : {0, 32, 256, 1024, 4096}) measure(sounds, 0);
  measure(256, 1'000'000);
}
