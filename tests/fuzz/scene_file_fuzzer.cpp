// For scene files. Any text gives a one-line error, or a scene whose actions all have something to act on.
#include <cstdint>
#include <cstdlib>

#include "fuzz_input.hpp"
#include "knell/scene.hpp"

namespace {

std::size_t count_of(knell::SceneTarget::Kind kind, const knell::Scene& scene) {
  const std::array counts{1 + scene.other_listeners.size(),
                          scene.emitters.size(),
                          scene.geometry.size(),
                          scene.bodies.size(),
                          scene.walkers.size(),
                          std::size_t{1}};
  return counts.at(static_cast<std::size_t>(kind));
}

void check_timeline(const std::vector<knell::SceneAction>& timeline, const knell::Scene& scene) {
  for (const knell::SceneAction& action : timeline)
    if (action.target.index >= count_of(action.target.kind, scene) || !is_finite(action.vector) ||
        (action.at_next && action.of >= scene.emitters.size()))
      std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string_view text{reinterpret_cast<const char*>(bytes), size};
  if (knell::fuzz::may_name_a_real_file(text)) return -1;
  const auto scene = knell::parse_scene(text, "no such folder/fuzz.scene.json");
  if (knell::fuzz::refused(scene)) return 0;
  check_timeline(scene->timeline, *scene);
  for (const knell::SceneStation& station : scene->stations) check_timeline(station.timeline, *scene);
  for (const knell::ScenePiece& piece : scene->geometry)
    if (piece.box.has_value() == piece.mesh.has_value()) std::abort();
  if (!(knell::first_sound_time(*scene) >= 0) || (knell::endless_part(*scene) && scene->duration)) std::abort();
  return 0;
}
