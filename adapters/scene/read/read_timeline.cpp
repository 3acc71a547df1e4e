#include <algorithm>
#include <array>

#include "reading.hpp"

namespace knell::scene_file {
namespace {

struct VerbKey {
  std::string_view key;
  SceneAction::Verb verb;
  std::string_view suits;  ///< Completes "it is for ...".
};

constexpr std::array<VerbKey, 7> verb_keys{{
    {"move", SceneAction::Verb::move_to, "what has a position"},
    {"turn", SceneAction::Verb::turn, "the listener, geometry, bodies and emitters that have a position"},
    {"play", SceneAction::Verb::play, "emitters, sounds, bodies and walkers"},
    {"stop", SceneAction::Verb::stop, "emitters, sounds, bodies and walkers"},
    {"open", SceneAction::Verb::open, R"(geometry that has a "door")"},
    {"close", SceneAction::Verb::close, R"(geometry that has a "door")"},
    {"ping", SceneAction::Verb::ping, "the listener"},
}};

bool verb_suits(SceneAction::Verb verb, SceneTarget target, const Scene& scene) {
  using enum SceneAction::Verb;
  using Kind = SceneTarget::Kind;
  if (verb == ping) return target.kind == Kind::listener;
  if (verb == open || verb == close) return target.kind == Kind::piece && scene.geometry[target.index].door;
  if (verb == play || verb == stop) return target.kind != Kind::listener && target.kind != Kind::piece;
  if (target.kind == Kind::emitter) return scene.emitters[target.index].options.position.has_value();
  return verb != turn || target.kind != Kind::walker;
}

/// Playing a key of `sounds` plays it with no position. Anything else goes to every emitter of that sound.
std::vector<SceneTarget> targets_of_sound(const std::string& key, SceneAction::Verb verb, Reading& reading) {
  Reading::NamedSound& named = reading.named_sounds.at(key);
  if (!named.own_emitter) {
    named.own_emitter = {SceneTarget::Kind::emitter, reading.scene.emitters.size()};
    named.emitters.push_back(*named.own_emitter);
    reading.scene.emitters.push_back({.name = key, .sound = named_sound(key, reading), .start = std::nullopt});
  }
  return verb == SceneAction::Verb::play ? std::vector{*named.own_emitter} : named.emitters;
}

std::vector<SceneTarget> read_targets(const JsonValue& value, const VerbKey& verb, Reading& reading) {
  std::string name;
  if (!value.read(name)) return {};
  std::vector<SceneTarget> targets;
  if (const auto found = reading.names.find(name); found != reading.names.end()) {
    targets = found->second;
  } else if (reading.named_sounds.contains(name)) {
    targets = targets_of_sound(name, verb.verb, reading);
  } else {
    std::vector<std::string_view> known;
    known.reserve(reading.names.size() + reading.named_sounds.size());
    for (const auto& entry : reading.names) known.emplace_back(entry.first);
    for (const auto& entry : reading.named_sounds) known.emplace_back(entry.first);
    value.fail("nothing is named " + in_quotes(name) + suggestion(name, known));
  }
  std::erase_if(targets, [&](SceneTarget target) { return !verb_suits(verb.verb, target, reading.scene); });
  if (targets.empty())
    value.fail("cannot " + std::string{verb.key} + " " + in_quotes(name) + ": that is for " + std::string{verb.suits});
  return targets;
}

/// Every key is asked for whatever the verb, so that a misspelt one gets its suggestion.
void read_action_details(JsonObject& keys, const VerbKey& verb, SceneAction& action) {
  const auto for_verb = [&](std::string_view key, bool suits) {
    if (!suits && keys.has(key)) keys.fail(in_quotes(key) + " does not go with " + in_quotes(verb.key));
    return keys[key];
  };
  const bool is_move = verb.verb == SceneAction::Verb::move_to, is_turn = verb.verb == SceneAction::Verb::turn;
  const JsonValue to = for_verb("to", is_move || is_turn), by = for_verb("by", is_move);
  const JsonValue forward = for_verb("forward", is_turn);
  read_seconds(for_verb("over", is_move || is_turn), action.seconds);
  read_seconds(for_verb("fade", verb.verb == SceneAction::Verb::stop), action.seconds);
  if (is_move && read_point(to, action.vector) == read_point(by, action.vector))
    keys.fail(R"(a move needs either "to" or "by")");
  if (is_move && by) action.verb = SceneAction::Verb::move_by;
  if (is_turn && read_direction(forward, action.vector) == read_direction(to, action.vector))
    keys.fail(R"(a turn needs one new "forward")");
}

void read_action(JsonObject& keys, Reading& reading, std::vector<SceneAction>& actions) {
  SceneAction action;
  read_seconds(keys["time"], action.time);
  const auto is_given = [&](const VerbKey& verb) { return static_cast<bool>(keys[verb.key]); };
  const bool has_one_verb = std::ranges::count_if(verb_keys, is_given) == 1;
  if (!has_one_verb) keys.fail("an action is one of move, turn, play, stop, open, close and ping");
  const VerbKey& verb = has_one_verb
                            ? *std::ranges::find_if(verb_keys, [&](const VerbKey& each) { return keys.has(each.key); })
                            : verb_keys[0];
  action.verb = verb.verb;
  read_action_details(keys, verb, action);
  if (!has_one_verb) return;
  for (const SceneTarget target : read_targets(keys[verb.key], verb, reading)) {
    if (++reading.actions > max_scene_items)
      return keys.fail("a scene holds at most " + std::to_string(max_scene_items) + " actions");
    action.target = target;
    actions.push_back(action);
  }
}

SceneStation read_station(JsonObject& keys, Reading& reading) {
  SceneStation station;
  keys.require("name").read(station.name);
  keys["listen_for"].read(station.listen_for);
  read_point(keys.require("position"), station.position);
  read_direction(keys["forward"], station.forward);
  keys["duration"].read(station.duration, 0.5, max_scene_seconds);
  keys["radius"].read(station.radius, 0, max_scene_distance);
  station.timeline = read_timeline(keys["timeline"], reading);
  if (!station.timeline.empty() && station.timeline.back().time >= station.duration)
    keys.fail(R"(its timeline goes on past its "duration")");
  return station;
}

}  // namespace

std::vector<SceneAction> read_timeline(const JsonValue& value, Reading& reading) {
  std::vector<SceneAction> actions;
  for (const JsonValue& item : value.items(max_scene_items)) {
    if (reading.failed()) break;
    item.read_object([&](JsonObject& keys) { read_action(keys, reading, actions); });
  }
  std::ranges::stable_sort(actions, {}, &SceneAction::time);
  return actions;
}

void read_stations(const JsonValue& value, Reading& reading) {
  double tour_seconds = 0;
  for (const JsonValue& item : value.items(max_scene_stations)) {
    item.read_object([&](JsonObject& keys) {
      SceneStation& station = reading.scene.stations.emplace_back(read_station(keys, reading));
      station.start = tour_seconds;
      tour_seconds += station.duration;
    });
  }
  if (tour_seconds > max_scene_seconds) value.fail("the tour is longer than 24 hours");
}

}  // namespace knell::scene_file
