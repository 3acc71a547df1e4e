#include <cmath>

#include "knell/sound_file.hpp"
#include "knell/text.hpp"
#include "reading.hpp"

namespace knell::scene_file {
namespace {

constexpr double shortest_repeat = 0.01;  // Seconds.

/// An emitter's volume and pitch stand in for its sound's, where the engine's options would multiply them.
void read_volume_and_pitch(JsonObject& keys, SceneEmitter& emitter) {
  SoundSettings own = emitter.sound.settings();
  if (float volume_db = 0; keys["volume_db"].read(volume_db, -200, 120)) {
    emitter.options.volume = gain_from_db(volume_db);
    own.volume_db = 0;
  }
  if (keys["pitch"].read(emitter.options.pitch, min_pitch, max_pitch)) own.pitch = 1;
  keys["pitch_randomness"].read(own.pitch_randomness, 0, 1);
  keys["volume_randomness"].read(own.volume_randomness, 0, 1);
  if (emitter.sound && own != emitter.sound.settings()) emitter.sound = emitter.sound.with(std::move(own));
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

void read_place(JsonObject& keys, SceneEmitter& emitter) {
  PlayOptions& options = emitter.options;
  if (Vec3 position; !keys["position"].is_null() && read_point(keys["position"], position)) options.position = position;
  if (Vec3 velocity; read_point(keys["velocity"], velocity)) options.velocity = velocity;
  keys["orbit"].read_object([&](JsonObject& orbit) { read_orbit(orbit, emitter.orbit.emplace()); });
  keys["cone"].read_object([&](JsonObject& cone) { read_cone(cone, options.cone.emplace()); });
  keys["ride_with_listener"].read(options.ride_with_listener);
  const bool is_panned = keys["pan"].read(options.pan, -1, 1);
  if (options.position && is_panned) keys.fail(R"("pan" is for an emitter that has no "position")");
  for (const std::string_view key : {"velocity", "orbit", "cone", "ride_with_listener"})
    if (!options.position && keys.has(key)) keys.fail(in_quotes(key) + R"( needs a "position")");
}

void read_range(JsonObject& keys, PlayOptions& options) {
  keys["min_distance"].read(options.min_distance, 0.001F, max_scene_distance);
  keys["max_distance"].read(options.max_distance, 0.001F, std::numeric_limits<float>::max());
  if (options.min_distance && options.max_distance && *options.min_distance > *options.max_distance)
    keys.fail(R"("min_distance" must not be above "max_distance")");
  if (Falloff falloff{}; keys["falloff"].read_word(falloff, falloff_names)) options.falloff = falloff;
  keys["radius"].read(options.radius, 0.0F, max_scene_distance);
  keys["doppler"].read(options.doppler);
  keys["reverb_send"].read(options.reverb_send, 0.0F, 16.0F);
}

void read_labels(JsonObject& keys, const MaterialTable& materials, SceneEmitter& emitter) {
  if (Category category; read_category(keys["category"], category)) emitter.options.category = category;
  keys["priority"].read(emitter.options.priority);
  keys["caption"].read(emitter.caption);
  if (Material material{}; read_material(keys["material"], materials, material)) emitter.options.material = material;
}

void read_timing(JsonObject& keys, SceneEmitter& emitter) {
  read_start(keys["start"], emitter.start);
  keys["loop"].read(emitter.options.loop);
  keys["every"].read(emitter.every, shortest_repeat, max_scene_seconds);
  read_seconds(keys["offset"], emitter.options.offset);
  keys["fade_in"].read(emitter.options.fade_in, 0, 3600);
}

SceneEmitter read_emitter(JsonObject& keys, Reading& reading) {
  const SceneTarget self{SceneTarget::Kind::emitter, reading.scene.emitters.size()};
  SceneEmitter emitter;
  read_name(keys["name"], reading, self, emitter.name);
  const JsonValue sound = keys.require("sound");
  emitter.sound = read_sound(sound, reading, "emitters[" + std::to_string(self.index) + "].sound");
  if (std::string key; sound.is_text() && sound.read(key) && reading.named_sounds.contains(key))
    reading.named_sounds.at(key).emitters.push_back(self);
  read_volume_and_pitch(keys, emitter);
  read_place(keys, emitter);
  read_range(keys, emitter.options);
  read_labels(keys, reading.scene.materials, emitter);
  read_timing(keys, emitter);
  return emitter;
}

}  // namespace

void read_emitters(const JsonValue& value, Reading& reading) {
  for (const JsonValue& item : value.items(max_scene_items))
    item.read_object([&](JsonObject& keys) { reading.scene.emitters.push_back(read_emitter(keys, reading)); });
  reading.scene.listed_emitters = reading.scene.emitters.size();
}

}  // namespace knell::scene_file
