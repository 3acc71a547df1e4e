#pragma once

#include "knell/engine.hpp"
#include "knell/scene.hpp"

namespace knell::scene_run {

/// Gives the engine the scene's SOFA file, and Steam Audio where it is built. A failure is logged, and the built-in
/// ears carry on.
void give_ears(Engine& engine, const Scene& scene);

}  // namespace knell::scene_run
