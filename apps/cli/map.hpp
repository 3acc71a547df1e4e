#pragma once

#include <string>

#include "knell/scene_runner.hpp"

namespace knell::cli {

/// The scene from above, with -Z at the top: walls at the height of the ears, the listener, ways and echoes.
std::string map_svg(const SceneRunner& runner, SceneProbe found);

}  // namespace knell::cli
