#pragma once

#include <string>
#include <vector>

#include "knell/scene_runner.hpp"
#include "performance.hpp"

namespace knell::scene_run {

SceneProbe probe(Performance& performance);
std::vector<std::string> station_figures(Performance& performance);

}  // namespace knell::scene_run
