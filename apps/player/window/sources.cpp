#include "window/sources.hpp"

#include <algorithm>
#include <functional>

#include "game/session.hpp"
#include "knell/qt.hpp"

namespace knell::player {
namespace {

constexpr std::size_t most_sources = 12, most_lines = 20;
constexpr float source_sight = 25;  // Metres.

}  // namespace

std::vector<Source> nearby_sources(Session& session, std::size_t player) {
  const SceneRunner& runner = session.runner();
  const Scene& scene = runner.scene();
  const Vec3 ears = session.engine().listener_at(player).get().position;
  std::vector<Source> sources;
  const auto add = [&](std::optional<Vec3> position, const std::string& name, Category category, bool sounding) {
    if (!position || distance(*position, ears) > source_sight) return;
    const QColor colour = qt::to_qt(session.access().settings().of(category).colour);
    sources.push_back({*position, QString::fromStdString(name), colour, sounding});
  };
  for (std::size_t i = 0; i < scene.emitters.size(); ++i) {
    const SceneEmitter& emitter = scene.emitters[i];
    const EmitterState state = runner.emitter(i);
    const bool sounding = session.engine().is_playing(state.voice);
    if (!state.voice || (!sounding && emitter.options.ride_with_listener)) continue;
    add(state.position, emitter.name, emitter.options.category.value_or(emitter.sound.settings().category), sounding);
  }
  for (std::size_t i = 0; i < scene.walkers.size(); ++i) {
    add(runner.walker(i), scene.walkers[i].name, Category::footsteps, true);
  }
  for (std::size_t i = 0; i < session.engine().listener_count(); ++i) {
    const Vec3 head = session.engine().listener_at(i).get().position;
    if (i != player) add(head, "Player " + std::to_string(i + 1), Category::voice, false);
  }
  std::ranges::sort(sources, {}, [&](const Source& source) { return distance(source.position, ears); });
  sources.resize(std::min(sources.size(), most_sources));
  return sources;
}

std::vector<DebugLine> main_lines(Session& session) {
  std::vector<DebugLine> lines = session.engine().acoustics().debug_lines();
  std::ranges::sort(lines, std::greater{}, &DebugLine::strength);
  lines.resize(std::min(lines.size(), most_lines));
  return lines;
}

}  // namespace knell::player
