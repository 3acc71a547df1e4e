#pragma once

#include <fstream>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "knell/random.hpp"
#include "src/acoustics/levels.hpp"
#include "support/files.hpp"

namespace knell::test {

/// A real level under KNELL_CORPUS, with points that are known to be in its air.
struct CorpusLevel {
  explicit CorpusLevel(const std::string& file) {
    const Space space{.up = file == "ctk_church.obj" ? Space::Up::z : Space::Up::y};
    geometry = level_of(*load_mesh(corpus_path("corpus/levels") / file, {.up = space.up, .material = Material::stone}));
    std::ifstream table{corpus_path("corpus/levels/points.tsv")};
    for (std::string line; std::getline(table, line);) {
      std::istringstream row{line};
      std::string name, number;
      Vec3 point;
      if (row >> name >> number >> point.x >> point.y >> point.z && name == file)
        points.push_back(space.to_engine(point));
    }
  }

  float free_distance(Vec3 from, Vec3 direction) const {
    const Ray ray{from, direction, 1000};
    RayHit hit;
    geometry->cast({&ray, 1}, {&hit, 1});
    return hit.distance;
  }

  /// Level strides that turn aside at walls and at the edge of the floor.
  std::vector<Vec3> wander(Vec3 start, std::size_t count, float stride, Random& random) const {
    std::vector<Vec3> steps{start};
    Vec3 heading{1, 0, 0};
    while (steps.size() < count) {
      const Vec3 here = steps.back();
      if (free_distance(here, heading) > 0.4F && free_distance(here + heading * 0.3F, {0, -1, 0}) < 20) {
        steps.push_back(here + heading * stride);
      } else {
        heading = normalized({random.uniform(-1, 1), 0, random.uniform(-1, 1)});
      }
    }
    return steps;
  }

  std::shared_ptr<MeshGeometry> geometry;
  std::vector<Vec3> points;
};

inline const std::vector<std::string> corpus_level_files{"ctk_church.obj", "dungeon.obj", "godot_room.glb", "zdm2.glb"};

}  // namespace knell::test
