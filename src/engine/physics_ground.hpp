#pragma once

#include <optional>

#include "knell/engine.hpp"

namespace knell {

struct Ground {
  std::optional<float> height{};  ///< Along the game's up axis. None if the ray met nothing.
  Material material = Material::standard;
};

/// What the engine's geometry has under a foot, in the game's space. The ray starts `reach` metres above the foot.
Ground ground_under(const Engine& engine, Vec3 foot, BodyId walker, float reach = 0.4F);

}  // namespace knell
