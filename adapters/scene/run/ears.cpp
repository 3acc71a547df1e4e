#include "ears.hpp"

#include "knell/files.hpp"
#include "knell/sofa.hpp"
#include "knell/steam.hpp"

namespace knell::scene_run {

void give_ears(Engine& engine, const Scene& scene) {
#ifdef KNELL_HAS_STEAM_AUDIO
  if (engine.mode() == OutputMode::steam)
    return engine.set_spatializer(OutputMode::steam, make_steam_ears({.sofa = scene.hrtf}));
#endif
  if (scene.hrtf.empty()) return;
#ifdef KNELL_SCENE_HAS_SOFA
  static_cast<void>(use_sofa(engine, scene.hrtf));
#else
  engine.log(LogLevel::warning, to_utf8(scene.hrtf) + ": this build reads no SOFA files; the built-in ears carry on");
#endif
}

}  // namespace knell::scene_run
