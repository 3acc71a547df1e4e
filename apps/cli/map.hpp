#pragma once

#include <span>
#include <string>

#include "knell/scene_runner.hpp"

namespace knell::cli {

/// The scene from above, with -Z at the top: walls at the height of the ears, the listener, ways and echoes.
std::string map_svg(const SceneRunner& runner, SceneProbe found, std::span<const DebugLine> lines);

}  // namespace knell::cli
