#pragma once

#include <string>
#include <vector>

#include "performance.hpp"

namespace knell::scene_run {

std::vector<std::string> station_figures(Performance& performance);

}  // namespace knell::scene_run
