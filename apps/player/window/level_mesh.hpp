#pragma once

#include <array>
#include <span>
#include <vector>

#include "knell/mesh.hpp"

namespace knell::player {

struct LevelVertex {
  Vec3 position{}, normal{};
  std::array<float, 4> colour{};
  std::array<float, 4> pattern{};  ///< A tile's width and height, how far each row shifts, and how dark its joints are.
  std::array<float, 3> creases{};  ///< Metres to each edge of the triangle that is a real corner of the level.
};

/// Triangles ready to draw.
struct LevelMesh {
  std::vector<LevelVertex> vertices;  ///< Those that can be seen through come last.
  int opaque = 0;
};

/// Patterns are laid out in the world, so what moves has none.
LevelMesh level_mesh(std::span<const MeshTriangle> triangles, bool patterned);

}  // namespace knell::player
