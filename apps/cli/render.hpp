#pragma once

#include "commands.hpp"
#include "knell/scene.hpp"

namespace knell::cli {

/// To the arguments' output, report and captions: all of them, or none.
Status render_scene(Scene scene, const Arguments& arguments);
/// Each sound's own samples, to the arguments' file or folder.
Outcome render_sounds(const Arguments& arguments);

}  // namespace knell::cli
