// The cost of walls, ways and rooms alone, with a listener walking through random houses among drifting sounds. An
// argument picks the rows with so many sounds.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "adapters/bullet/bullet_world.hpp"
#include "knell/engine.hpp"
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

/// `set_doors` shuts or opens them all.
template <class SetDoors>
void walk_house(const House& house, const std::shared_ptr<const knell::Geometry>& level, int sounds, SetDoors set_doors,
                Costs& costs) {
  Walk walk{house, level, sounds, 1};
  AcousticRig& rig = walk.rig();
  costs.at_once.push_back(walk.timed_update(0));
  rig.model.set_unhurried(false);
  costs.steady_rays -= static_cast<double>(rig.face().rays().total);
  for (std::size_t step = 0; step < 600; ++step) costs.steady.push_back(walk.timed_update(step));
  costs.steady_rays += static_cast<double>(rig.face().rays().total);

  // A second after each of: a teleport, a level load, every sound starting anew, and all doors shutting and opening.
  for (std::size_t step = 900; step < 1200; ++step) {
    if (step == 1080 || step == 1140) set_doors(step == 1080);
    if (step == 960) {
      rig.model.set_geometry(nullptr);
      rig.model.set_geometry(level);
    }
    for (knell::AcousticSource& source : rig.sources) source.is_new = step == 1020;
    costs.upset.push_back(walk.timed_update(step));
  }
}

enum class Host { boxes, million_triangles, bullet };

/// Each update does the same work in every pass, so the least of its times leaves out other programs' interference.
template <class SetDoors>
void measure_house(const House& house, const std::shared_ptr<const knell::Geometry>& level, int sounds,
                   SetDoors set_doors, Costs& costs) {
  std::array<Costs, 3> passes;
  for (Costs& pass : passes) walk_house(house, level, sounds, set_doors, pass);
  costs.steady_rays += passes[0].steady_rays;
  for (std::vector<double> Costs::* times : {&Costs::steady, &Costs::upset, &Costs::at_once}) {
    for (std::size_t i = 0; i < (passes[0].*times).size(); ++i)
      (costs.*times).push_back(std::min({(passes[0].*times)[i], (passes[1].*times)[i], (passes[2].*times)[i]}));
  }
}

void measure_in_mesh(const House& house, int sounds, std::size_t triangles, Costs& costs) {
  const auto level = house.geometry(triangles);
  knell::MeshShape leaves;
  for (const House::Door& door : house.doors()) leaves.boxes.push_back(door.gap);
  knell::PieceId doors{};
  const auto set_doors = [&](bool shut) {
    level->remove(doors);
    if (shut) doors = *level->add(leaves, house.placement());
  };
  measure_house(house, level, sounds, set_doors, costs);
}

void measure_in_bullet(const House& house, int sounds, Costs& costs) {
  knell::Engine engine;
  knell::test::BulletWorld bullet{engine};
  const auto add = [&](const knell::MeshBox& box) {
    const auto [x, y, z, w] = house.placement().rotation;
    bullet.add({.centre = house.placement().apply(lerp(box.min, box.max, 0.5F)),
                .size = box.max - box.min,
                .density = 0,
                .material = box.material});
    bullet.bodies.back()->getWorldTransform().setRotation({x, y, z, w});
  };
  for (const knell::MeshBox& box : house.boxes()) add(box);
  bullet.step();
  const auto set_doors = [&](bool shut) {
    for (std::size_t i = 0; i < house.doors().size(); ++i) {
      if (shut) {
        add(house.doors()[i].gap);
      } else {
        bullet.remove(bullet.bodies.size() - 1 - i);
      }
    }
    bullet.step();
  };
  measure_house(house, {std::shared_ptr<void>{}, engine.geometry()}, sounds, set_doors, costs);
}

/// A noise and 50 guards, in a house never seen before and in one that is known.
void print_hearers() {
  std::vector<double> first, later, singly;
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
    for (int i = 0; i < 20; ++i) {
      const knell::Noise noise{house.random_point(random)};
      singly.push_back(cpu_seconds([&] {
        for (const knell::Hearer& guard : guards) rig.face().heard_by(noise, {&guard, 1}, heard);
      }));
    }
  }
  std::printf("\nA noise and 50 hearers: %.0f µs, %.0f µs with a call for each, and %.1f ms the first time.\n",
              knell::bench::median(later) * 1e6, knell::bench::median(singly) * 1e6, knell::bench::median(first) * 1e3);
}

void print_row(int sounds, Host host) {
  using knell::bench::median, knell::bench::percentile;
  Costs costs;
  for (std::uint64_t seed = 1; seed <= 2; ++seed) {
    if (host == Host::bullet) {
      measure_in_bullet(House{seed}, sounds, costs);
    } else {
      measure_in_mesh(House{seed}, sounds, host == Host::boxes ? 0 : 1'000'000, costs);
    }
  }
  constexpr std::array names{"boxes", "a million triangles", "boxes in Bullet"};
  std::printf("| %d | %s | %.0f | %.0f | %.0f | %.0f | %.1f |\n", sounds, names[static_cast<std::size_t>(host)],
              costs.steady_rays / static_cast<double>(costs.steady.size()), median(costs.steady) * 1e6,
              percentile(costs.steady, 0.999) * 1e6, percentile(costs.upset, 1) * 1e6, median(costs.at_once) * 1e3);
}

}  // namespace

int main(int argc, char** argv) {
  std::puts(
      "| Sounds | Level | Rays an update | Median, µs | 99.9th percentile, µs | Worst after an upset, "
      "µs | Settling at once, ms |\n|---|---|---|---|---|---|---|");
  for (const auto& [sounds, host] : {std::pair{32, Host::boxes},
                                     {256, Host::boxes},
                                     {1024, Host::boxes},
                                     {256, Host::million_triangles},
                                     {256, Host::bullet}}) {
    if (argc < 2 || std::stoi(argv[1]) == sounds) print_row(sounds, host);
  }
  print_hearers();
}
