#include <cmath>
#include <utility>

#include "knell/internal/setting_json.hpp"
#include "knell/internal/text.hpp"
#include "knell/sound_file.hpp"
#include "reading.hpp"

namespace knell::scene_file {
namespace {

/// An emitter takes all of a sound's settings. Those that a play can override go into its options, so that emitters go
/// on sharing one sound and its limits.
void read_settings(JsonObject& keys, SceneEmitter& emitter) {
  SoundSettings own = emitter.sound.settings();
  PlayOptions& options = emitter.options;
  for_each_setting([&](const Setting& setting, auto member, auto... option) {
    const JsonValue value = keys[setting.name];
    if (setting.curves && read_curves(value, setting, own.curves.*setting.curves)) {
      own.*member = SoundSettings{}.*member;
    } else if constexpr (sizeof...(option) > 0) {
      read_setting(value, setting, options.*option...);
    } else {
      read_setting(value, setting, own.*member);
    }
  });
  if (own.trim && own.trim->to <= own.trim->from) keys["trim"].fail("expected a start and a later end");
  if (options.min_distance && options.max_distance && *options.min_distance > *options.max_distance)
    keys.fail(R"("min_distance" must not be above "max_distance")");

  // These are options too, which take the place of the sound's own.
  const SoundSettings& first = emitter.sound.settings();
  if (keys["volume_db"].is_number()) options.volume = gain_from_db(std::exchange(own.volume_db, 0.0F));
  if (keys["pitch"].is_number()) options.pitch = std::exchange(own.pitch, 1.0F);
  if (keys.has("caption")) emitter.caption = std::exchange(own.caption, first.caption);
  // One that repeats fades in each time.
  if (keys.has("fade_in") && !keys.has("every"))
    options.fade_in = static_cast<float>(std::exchange(own.fade_in, first.fade_in));
  if (emitter.sound && own != first) emitter.sound = emitter.sound.with(std::move(own));
}

void read_cone(JsonObject& keys, Cone& cone) {
  read_direction(keys["direction"], cone.direction);
  keys["inner_degrees"].read(cone.inner_degrees, 0, 360);
  keys["outer_degrees"].read(cone.outer_degrees, 0, 360);
  keys["outer_gain"].read(cone.outer_gain, 0, 1);
  if (cone.inner_degrees > cone.outer_degrees) keys.fail(R"("inner_degrees" must not be above "outer_degrees")");
}

void read_orbit(JsonObject& keys, SceneOrbit& orbit) {
  read_point(keys["centre"], orbit.centre);
  read_direction(keys["axis"], orbit.axis);
  const JsonValue period = keys["period"];
  if (period.read(orbit.period) && std::abs(orbit.period) < 0.1F) period.fail("a turn must take at least 0.1 seconds");
}

void read_extent(JsonObject& keys, SceneEmitter& emitter) {
  PlayOptions& options = emitter.options;
  if (int{options.position.has_value()} + int{keys.has("along")} + int{keys.has("within")} > 1)
    keys.fail(R"(give only one of "position", "along" and "within")");
  for (const JsonValue& item : keys["along"].items(max_line_points)) {
    Vec3 point;
    read_point(item, point);
    if (emitter.along.empty()) options.position = point;
    emitter.along.push_back(point - *options.position);
  }
  if (keys.has("along") && emitter.along.size() < 2) keys["along"].fail("a line needs at least two points");
  if (Volume box; read_volume(keys["within"], box)) {
    options.position = (box.min + box.max) / 2;
    options.within = {(box.min - box.max) / 2, (box.max - box.min) / 2};
  }
  if (keys.has("ride_with_listener") && (options.within || !emitter.along.empty()))
    keys.fail(R"("ride_with_listener" is for a point, not a line or a volume)");
}

void read_place(JsonObject& keys, SceneEmitter& emitter) {
  PlayOptions& options = emitter.options;
  if (Vec3 position; !keys["position"].is_null() && read_point(keys["position"], position)) options.position = position;
  read_extent(keys, emitter);
  if (Vec3 velocity; read_point(keys["velocity"], velocity)) options.velocity = velocity;
  keys["orbit"].read_object([&](JsonObject& orbit) { read_orbit(orbit, emitter.orbit.emplace()); });
  keys["cone"].read_object([&](JsonObject& cone) { read_cone(cone, options.cone.emplace()); });
  keys["ride_with_listener"].read(options.ride_with_listener);
  const bool is_panned = keys["pan"].read(options.pan, -1, 1);
  if (options.position && is_panned) keys.fail(R"("pan" is for an emitter that has no "position")");
  for (const std::string_view key : {"velocity", "orbit", "cone", "ride_with_listener"})
    if (!options.position && keys.has(key)) keys.fail(in_quotes(key) + R"( needs a "position")");
}

SceneEmitter read_emitter(JsonObject& keys, Reading& reading) {
  const SceneTarget self{SceneTarget::Kind::emitter, reading.scene.emitters.size()};
  SceneEmitter emitter;
  read_name(keys["name"], reading, self, emitter.name);
  const JsonValue sound = keys.require("sound");
  emitter.sound = read_sound(sound, reading, "emitters[" + std::to_string(self.index) + "].sound");
  if (std::string key; sound.is_text() && sound.read(key) && reading.named_sounds.contains(key))
    reading.named_sounds.at(key).emitters.push_back(self);
  read_settings(keys, emitter);
  read_place(keys, emitter);
  if (Material material{}; read_material(keys["material"], reading.scene.materials, material))
    emitter.options.material = material;
  read_start(keys["start"], emitter.start);
  keys["every"].read(emitter.every, shortest_repeat, max_scene_seconds);
  read_seconds(keys["offset"], emitter.options.offset);
  for (const auto& [name, value] : keys["parameters"].entries()) {
    ParameterValue& first = emitter.parameters.emplace_back();
    read_parameter_name(value, name, first.parameter);
    value.read(first.value);
  }
  return emitter;
}

}  // namespace

void read_emitters(const JsonValue& value, Reading& reading) {
  for (const JsonValue& item : value.items(max_scene_items))
    item.read_object([&](JsonObject& keys) { reading.scene.emitters.push_back(read_emitter(keys, reading)); });
  reading.scene.listed_emitters = reading.scene.emitters.size();
}

}  // namespace knell::scene_file
