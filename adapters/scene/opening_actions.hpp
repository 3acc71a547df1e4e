#pragma once

#include <vector>

#include "knell/scene.hpp"

namespace knell {

/// All that is due outside the stations, in order of time: the timeline, and a `play` for each own `start`.
std::vector<SceneAction> opening_actions(const Scene& scene);

}  // namespace knell
