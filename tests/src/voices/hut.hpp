#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include "knell/mesh.hpp"
#include "support/rig.hpp"

namespace knell::test {

/// A stone room of 6 by 6 m round the origin, on open ground at y = -1.7, with a doorway in the middle of its wall at
/// +X.
inline MeshShape hut() {
  const Material stone = Material::stone;
  return {.boxes = {{{-80, -2, -80}, {80, -1.7F, 80}, Material::grass},
                    {{-3.3F, 1.3F, -3.3F}, {3.3F, 1.6F, 3.3F}, stone},
                    {{-3.3F, -1.7F, -3.3F}, {-3, 1.3F, 3.3F}, stone},
                    {{-3, -1.7F, -3.3F}, {3, 1.3F, -3}, stone},
                    {{-3, -1.7F, 3}, {3, 1.3F, 3.3F}, stone},
                    {{3, -1.7F, -3.3F}, {3.3F, 1.3F, -0.5F}, stone},
                    {{3, -1.7F, 0.5F}, {3.3F, 1.3F, 3.3F}, stone},
                    {{3, 0.4F, -0.5F}, {3.3F, 1.3F, 0.5F}, stone}}};
}

struct HutRig : Rig {
  explicit HutRig(EngineSettings settings = {}) : Rig(std::move(settings)), piece(*level->add(hut())) {
    engine.set_geometry(level);
  }

  std::shared_ptr<MeshGeometry> level = std::make_shared<MeshGeometry>();
  PieceId piece;
};

inline Sound looping_noise() { return mono_sound(white_noise(0.5), 48000, {.loop = true}); }

/// Of the power: -1 is all on the left, and 1 all on the right.
inline double balance(const Take& take) {
  const double left = std::pow(rms(take.left()), 2), right = std::pow(rms(take.right()), 2);
  return (right - left) / (right + left);
}

}  // namespace knell::test
