#include <algorithm>
#include <array>

#include "knell/internal/setting_json.hpp"
#include "reading.hpp"

namespace knell::scene_file {
namespace {

struct VerbKey {
  std::string_view key;
  SceneAction::Verb verb;
  std::string_view suits;  ///< Completes "it is for ...".
};

constexpr std::array<std::string_view, 3> boundary_names{"beat", "bar", "end"};

constexpr std::array<VerbKey, 11> verb_keys{{
    {"move", SceneAction::Verb::move_to, "what has a position"},
    {"turn", SceneAction::Verb::turn, "the listener, geometry, bodies and emitters that have a position"},
    {"play", SceneAction::Verb::play, "emitters, sounds, bodies and walkers"},
    {"stop", SceneAction::Verb::stop, "emitters, sounds, bodies and walkers"},
    {"open", SceneAction::Verb::open, R"(geometry that has a "door")"},
    {"close", SceneAction::Verb::close, R"(geometry that has a "door")"},
    {"ping", SceneAction::Verb::ping, "the listener"},
    {"set", SceneAction::Verb::set, "emitters and sounds"},
    {"release", SceneAction::Verb::release, "emitters and sounds"},
    {"pause", SceneAction::Verb::pause, "categories, emitters and sounds"},
    {"resume", SceneAction::Verb::resume, "categories, emitters and sounds"},
}};

bool verb_suits(SceneAction::Verb verb, SceneTarget target, const Scene& scene) {
  using enum SceneAction::Verb;
  using Kind = SceneTarget::Kind;
  if (verb == ping) return target.kind == Kind::listener;
  if (verb == set || verb == release || verb == pause || verb == resume) return target.kind == Kind::emitter;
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

/// The master, the built-in ones, the mix's, and those that the scene's sounds play in or under.
std::vector<Category> known_categories(const Scene& scene) {
  std::vector<Category> known{built_in_categories.begin(), built_in_categories.end()};
  known.push_back(Category::master);
  const auto add = [&](Category category) {
    for (; std::ranges::find(known, category) == known.end(); category = category.parent()) known.push_back(category);
  };
  for (const Mix::Entry& entry : scene.mix ? std::span{scene.mix->categories} : std::span<const Mix::Entry>{})
    add(entry.category);
  for (const SceneSound& each : scene.sounds) add(each.sound.settings().category);
  for (const SceneEmitter& emitter : scene.emitters)
    add(emitter.options.category.value_or(emitter.sound.settings().category));
  return known;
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
    const bool takes_category = verb.verb == SceneAction::Verb::pause || verb.verb == SceneAction::Verb::resume;
    const std::vector<Category> categories = takes_category ? known_categories(reading.scene) : std::vector<Category>{};
    if (std::ranges::find(categories, category_named(name)) != categories.end()) return {{SceneTarget::Kind::engine}};
    std::vector<std::string_view> known;
    known.reserve(categories.size() + reading.names.size() + reading.named_sounds.size());
    for (const Category& category : categories) known.push_back(category.name());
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
  const bool is_set = verb.verb == SceneAction::Verb::set;
  const bool may_wait = is_set || verb.verb == SceneAction::Verb::play || verb.verb == SceneAction::Verb::stop ||
                        verb.verb == SceneAction::Verb::release;
  for_verb("on", is_set);
  for_verb("of", may_wait);
  if (Boundary boundary{}; for_verb("at_next", may_wait).read_word(boundary, boundary_names)) action.at_next = boundary;
  if (keys.has("at_next") != keys.has("of")) keys.fail(R"("at_next" and "of" go together)");
  const JsonValue to = for_verb("to", is_move || is_turn || is_set), by = for_verb("by", is_move);
  const JsonValue forward = for_verb("forward", is_turn);
  read_seconds(for_verb("over", is_move || is_turn || is_set), action.seconds);
  read_seconds(for_verb("fade", verb.verb == SceneAction::Verb::stop), action.seconds);
  if (is_move && read_point(to, action.vector) == read_point(by, action.vector))
    keys.fail(R"(a move needs either "to" or "by")");
  if (is_move && by) action.verb = SceneAction::Verb::move_by;
  if (is_turn && read_direction(forward, action.vector) == read_direction(to, action.vector))
    keys.fail(R"(a turn needs one new "forward")");
  if (std::string name; is_set && keys["set"].read(name))
    read_parameter_name(keys["set"], name, action.parameter.parameter);
  if (is_set && !to.read(action.parameter.value)) keys.fail(R"("set" needs a number in "to")");
}

/// The emitter whose beat, bar or end the action waits for.
void read_awaited(const JsonValue& value, Reading& reading, SceneAction& action) {
  std::string name;
  if (!action.at_next || !value.read(name)) return;
  const std::vector<SceneTarget> found =
      read_targets(value, {"wait for", SceneAction::Verb::release, "emitters and sounds"}, reading);
  if (found.empty()) return;
  action.of = found.front().index;
  const Sound& sound = reading.scene.emitters[action.of].sound;
  if (action.at_next != Boundary::end && !sound.has_tempo() && sound.preload())
    value.fail(in_quotes(name) + R"( has no "bpm", so it has no beat or bar to wait for)");
}

void read_action(JsonObject& keys, Reading& reading, std::vector<SceneAction>& actions) {
  SceneAction action;
  read_seconds(keys["time"], action.time);
  const auto is_given = [&](const VerbKey& verb) { return static_cast<bool>(keys[verb.key]); };
  const bool has_one_verb = std::ranges::count_if(verb_keys, is_given) == 1;
  if (!has_one_verb)
    keys.fail("an action is one of move, turn, play, stop, open, close, ping, set, release, pause and resume");
  const VerbKey& verb = has_one_verb
                            ? *std::ranges::find_if(verb_keys, [&](const VerbKey& each) { return keys.has(each.key); })
                            : verb_keys[0];
  action.verb = verb.verb;
  read_action_details(keys, verb, action);
  if (!has_one_verb) return;
  read_awaited(keys["of"], reading, action);
  const JsonValue named = keys[verb.verb == SceneAction::Verb::set ? "on" : verb.key];
  for (const SceneTarget target :
       named ? read_targets(named, verb, reading) : std::vector<SceneTarget>{{SceneTarget::Kind::engine}}) {
    if (named && target.kind == SceneTarget::Kind::engine) read_category(named, action.category);
    if (action.at_next && target.kind != SceneTarget::Kind::emitter && target.kind != SceneTarget::Kind::engine)
      return keys.fail(R"("at_next" is for emitters, sounds and parameters)");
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
