#include "knell/scene.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "knell/files.hpp"
#include "knell/internal/json.hpp"
#include "knell/internal/text.hpp"
#include "opening_actions.hpp"

namespace knell {
namespace {

bool goes_on_until_stopped(const Scene& scene, SceneTarget target) {
  if (target.kind == SceneTarget::Kind::walker) return scene.walkers[target.index].loop;
  if (target.kind != SceneTarget::Kind::emitter) return false;
  return scene.emitters[target.index].goes_on();
}

template <class Part>
void add_own_starts(const std::vector<Part>& parts, SceneTarget::Kind kind, std::vector<SceneAction>& actions) {
  for (std::size_t index = 0; index < parts.size(); ++index)
    if (parts[index].start) actions.push_back({*parts[index].start, SceneAction::Verb::play, {kind, index}});
}

}  // namespace

std::vector<SceneAction> opening_actions(const Scene& scene) {
  std::vector<SceneAction> actions;
  add_own_starts(scene.emitters, SceneTarget::Kind::emitter, actions);
  add_own_starts(scene.bodies, SceneTarget::Kind::body, actions);
  add_own_starts(scene.walkers, SceneTarget::Kind::walker, actions);
  actions.insert(actions.end(), scene.timeline.begin(), scene.timeline.end());
  std::ranges::stable_sort(actions, {}, &SceneAction::time);
  return actions;
}

DistanceCurve SceneEmitter::range() const {
  const SoundSettings& own = sound.settings();
  return {options.min_distance.value_or(own.min_distance), options.max_distance.value_or(own.max_distance),
          options.falloff.value_or(own.falloff)};
}

bool is_scene_file_name(const std::filesystem::path& file) {
  return ends_with_ignoring_case(to_utf8(file), ".scene.json");
}

Status preload_sounds(const Scene& scene) {
  for (const SceneSound& each : scene.sounds)
    if (const Status loaded = each.sound.preload(); !loaded)
      return Error{scene.source + ": " + each.place + ": " + loaded.error().message};
  return {};
}

Result<Scene> load_scene_or_level(const std::filesystem::path& file, std::optional<Space::Up> up,
                                  const AudioLoader& load_audio) {
  if (up && !is_level_file_name(file)) return Error{to_utf8(file) + R"(: a scene gives each mesh its own "up")"};
  Result<Scene> scene =
      is_level_file_name(file) ? load_level(file, up.value_or(Space::Up::y)) : load_scene(file, nullptr, load_audio);
  if (!scene) return scene;
  if (const Status sounds = preload_sounds(*scene); !sounds) return sounds.error();
  return scene;
}

std::optional<double> scene_length(const Scene& scene) {
  if (scene.duration || scene.stations.empty()) return scene.duration;
  return scene.stations.back().start + scene.stations.back().duration;
}

double first_sound_time(const Scene& scene) {
  std::optional<double> first;
  const auto look_through = [&](const std::vector<SceneAction>& actions, double from) {
    const auto found = std::ranges::find_if(actions, [](const SceneAction& action) {
      return action.verb == SceneAction::Verb::ping ||
             (action.verb == SceneAction::Verb::play && action.target.kind != SceneTarget::Kind::body);
    });
    if (found != actions.end() && (!first || from + found->time < *first)) first = from + found->time;
  };
  look_through(opening_actions(scene), 0);
  for (const SceneStation& station : scene.stations) look_through(station.timeline, station.start);
  return first.value_or(0);
}

std::optional<std::string> endless_part(const Scene& scene) {
  if (scene_length(scene)) return std::nullopt;
  std::set<SceneTarget> running;
  std::set<std::pair<SceneTarget, std::string>> paused;
  for (const SceneAction& action : opening_actions(scene)) {
    if (action.verb == SceneAction::Verb::stop || action.verb == SceneAction::Verb::release)
      running.erase(action.target);
    const std::pair what{action.target, std::string{action.category.name()}};
    if (action.verb == SceneAction::Verb::pause) paused.insert(what);
    if (action.verb == SceneAction::Verb::resume || action.verb == SceneAction::Verb::stop) paused.erase(what);
    if (action.verb == SceneAction::Verb::play && goes_on_until_stopped(scene, action.target))
      running.insert(action.target);
  }
  if (running.empty())
    return paused.empty() ? std::nullopt : std::optional<std::string>{"timeline (a pause with no resume)"};
  const auto [kind, index] = *running.begin();
  const bool is_walker = kind == SceneTarget::Kind::walker;
  const std::string& name = is_walker ? scene.walkers[index].name : scene.emitters[index].name;
  if (!is_walker && index >= scene.listed_emitters) return "sounds." + name;
  return (is_walker ? "walkers[" : "emitters[") + std::to_string(index) + "]" +
         (name.empty() ? "" : " (" + in_quotes(name) + ")");
}

}  // namespace knell
