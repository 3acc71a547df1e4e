#pragma once

#include <cstddef>

#include "knell/scene_runner.hpp"
#include "performance.hpp"

namespace knell::scene_run {

SceneProbe probe(Performance& performance);
/// With no `heard_by`.
SceneProbe::Emitter probe_emitter(Performance& performance, std::size_t index);

}  // namespace knell::scene_run
