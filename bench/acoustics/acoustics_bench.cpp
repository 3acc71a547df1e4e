// The cost of walls, ways and rooms alone, with a listener walking through random houses among drifting sounds. An
// argument picks the rows with so many sounds.

#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include "support/acoustic_rig.hpp"
#include "support/house.hpp"
#include "support/timing.hpp"

namespace {

using knell::Vec3;
using knell::bench::cpu_seconds;
using knell::test::AcousticRig;
using knell::test::House;

/// Seconds for each update.
struct Costs {
  std::vector<double> steady, upset, at_once;
  double steady_rays = 0;
};

class Walk {
 public:
  static constexpr std::size_t updates = 1200;

  Walk(const House& house, std::shared_ptr<const knell::Geometry> level, int sounds, std::uint64_t seed)
      : random_{seed},
        steps_(house.walk(updates, 1.4F * AcousticRig::frame, random_)),
        rig_{std::move(level), steps_[0]} {
    for (int i = 0; i < sounds; ++i) rig_.add(homes_.emplace_back(house.random_point(random_)));
  }

  AcousticRig& rig() { return rig_; }
  double timed_update(std::size_t step) {
    rig_.listener.position = steps_[step % updates];
    for (std::size_t i = 0; i < homes_.size(); ++i) {
      const float angle = static_cast<float>(step) * AcousticRig::frame + static_cast<float>(i);
      rig_.sources[i].position = homes_[i] + Vec3{std::cos(angle), 0, std::sin(angle)} * 0.4F;
    }
    return cpu_seconds([&] { rig_.update(); });
  }

 private:
  knell::Random random_;
  std::vector<Vec3> steps_, homes_;
  AcousticRig rig_;
};

void measure_house(std::uint64_t seed, int sounds, std::size_t triangles, Costs& costs) {
  const House house{seed};
  const auto level = house.geometry(triangles);
  Walk walk{house, level, sounds, seed};
  AcousticRig& rig = walk.rig();
  costs.at_once.push_back(walk.timed_update(0));
  rig.model.set_unhurried(false);
  costs.steady_rays -= static_cast<double>(rig.face().rays().total);
  for (std::size_t step = 0; step < 600; ++step) costs.steady.push_back(walk.timed_update(step));
  costs.steady_rays += static_cast<double>(rig.face().rays().total);

  // A second after each of: a teleport, a level load, every sound starting anew, and all doors shutting and opening.
  knell::MeshShape leaves;
  for (const House::Door& door : house.doors()) leaves.boxes.push_back(door.gap);
  knell::PieceId doors{};
  for (std::size_t step = 900; step < 1200; ++step) {
    if (step == 1080) doors = *level->add(leaves, house.placement());
    if (step == 1140) level->remove(doors);
    if (step == 960) {
      rig.model.set_geometry(nullptr);
      rig.model.set_geometry(level);
    }
    for (knell::AcousticSource& source : rig.sources) source.is_new = step == 1020;
    costs.upset.push_back(walk.timed_update(step));
  }
}

/// A noise and 50 guards, in a house never seen before and in one that is known.
void print_hearers() {
  std::vector<double> first, later;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const House house{seed};
    knell::Random random{seed};
    AcousticRig rig{house.geometry(), {}};
    std::vector<knell::Hearer> guards(50);
    for (knell::Hearer& guard : guards) guard.position = house.random_point(random);
    std::vector<knell::NoiseHeard> heard(guards.size());
    for (int i = 0; i < 20; ++i) {
      const knell::Noise noise{house.random_point(random)};
      (i == 0 ? first : later).push_back(cpu_seconds([&] { rig.face().heard_by(noise, guards, heard); }));
    }
  }
  std::printf("\nA noise and 50 hearers: %.0f µs, and %.1f ms the first time.\n", knell::bench::median(later) * 1e6,
              knell::bench::median(first) * 1e3);
}

void print_row(int sounds, std::size_t triangles) {
  using knell::bench::median, knell::bench::percentile;
  Costs costs;
  for (std::uint64_t seed = 1; seed <= (triangles > 0 ? 2 : 5); ++seed) measure_house(seed, sounds, triangles, costs);
  std::printf("| %d | %s | %.0f | %.0f | %.0f | %.0f | %.1f |\n", sounds,
              triangles > 0 ? "a million triangles" : "boxes",
              costs.steady_rays / static_cast<double>(costs.steady.size()), median(costs.steady) * 1e6,
              percentile(costs.steady, 0.999) * 1e6, percentile(costs.upset, 1) * 1e6, median(costs.at_once) * 1e3);
}

}  // namespace

int main(int argc, char** argv) {
  std::puts(
      "| Sounds | Level | Rays an update | Median, µs | 99.9th percentile, µs | Worst after an upset, "
      "µs | Settling at once, ms |\n|---|---|---|---|---|---|---|");
  for (const auto& [sounds, triangles] : {std::pair{0, 0}, {32, 0}, {256, 0}, {1024, 0}, {4096, 0}, {256, 1'000'000}}) {
    if (argc < 2 || std::atoi(argv[1]) == sounds) print_row(sounds, static_cast<std::size_t>(triangles));
  }
  print_hearers();
}
