#include <algorithm>
#include <array>

#include "knell/engine.hpp"
#include "knell/files.hpp"
#include "knell/internal/json.hpp"
#include "knell/mix_file.hpp"
#include "reading.hpp"

namespace knell {
namespace scene_file {
namespace {

constexpr std::array<std::string_view, 8> room_preset_names{"field",      "alley", "padded_room", "living_room",
                                                            "stone_room", "hall",  "cathedral",   "cave"};

void read_output(JsonObject& keys, Reading& reading) {
  Scene& scene = reading.scene;
  keys["rate"].read(scene.rate, min_output_rate, max_output_rate);
  if (keys["hrtf"].read(scene.hrtf)) {
    scene.hrtf = reading.folder / scene.hrtf;
    scene.mode = OutputMode::hrtf;
  }
  read_output_mode(keys["mode"], scene.mode);
}

void read_acoustics(JsonObject& keys, Scene& scene) {
  keys["air"].read(scene.air);
  keys["doppler"].read(scene.doppler);
  keys["occlusion"].read(scene.acoustics.occlusion);
  keys["paths"].read(scene.acoustics.paths);
  keys["reverb"].read(scene.acoustics.reverb);
  keys["echoes"].read(scene.acoustics.echoes);
  keys["physical"].read(scene.acoustics.physical);
  keys["ray_budget"].read(scene.acoustics.ray_budget, min_ray_budget, 1 << 20);
  keys["reverb_scale"].read(scene.acoustics.reverb_scale, 0, 4);
}

std::optional<Room> read_room(const JsonValue& value) {
  if (!value) return std::nullopt;
  RoomPreset preset = RoomPreset::living_room;
  if (!value.is_object()) {
    value.read_word(preset, room_preset_names);
    return preset_room(preset);
  }
  Room room;
  value.read_object([&](JsonObject& keys) {
    keys["preset"].read_word(preset, room_preset_names);
    room = preset_room(preset);
    read_bands(keys["rt60"], room.rt60, 0, 30);
    keys["wet"].read(room.wet, 0, 4);
    keys["pre_delay"].read(room.pre_delay, 0, 0.1F);
  });
  return room;
}

void read_listener(JsonObject& keys, SceneListener& listener) {
  read_point(keys["position"], listener.position);
  read_direction(keys["forward"], listener.forward);
  read_direction(keys["up"], listener.up);
  read_point(keys["velocity"], listener.velocity);
}

void read_listeners(JsonObject& keys, Reading& reading) {
  Scene& scene = reading.scene;
  keys["listener"].read_object([&](JsonObject& listener) { read_listener(listener, scene.listener); });
  if (keys.has("listener") && keys.has("listeners")) keys.fail(R"(give either "listener" or "listeners")");
  std::size_t index = 0;
  for (const JsonValue& item : keys["listeners"].items(max_listeners)) {
    item.read_object([&](JsonObject& own) {
      SceneListener& listener = index == 0 ? scene.listener : scene.other_listeners.emplace_back();
      read_listener(own, listener);
      read_name(own["name"], reading, {SceneTarget::Kind::listener, index++}, listener.name);
    });
  }
}

SceneAlarm read_alarm(JsonObject& keys, const Scene& scene) {
  SceneAlarm alarm;
  keys["above_db"].read(alarm.above_db, -200, 60);
  keys["range"].read(alarm.range, 0, max_scene_distance);
  std::string name;
  keys.require("play").read(name);
  const auto emitter = std::ranges::find(scene.emitters, name, &SceneEmitter::name);
  if (emitter == scene.emitters.end() || emitter->goes_on())
    keys.fail(R"("play" must name an emitter that ends by itself)");
  alarm.emitter = static_cast<std::size_t>(emitter - scene.emitters.begin());
  return alarm;
}

void read_hearers(const JsonValue& value, Scene& scene) {
  for (const JsonValue& item : value.items(max_scene_hearers)) {
    item.read_object([&](JsonObject& keys) {
      SceneHearer& hearer = scene.hearers.emplace_back();
      keys["name"].read(hearer.name);
      read_point(keys.require("position"), hearer.position);
      keys["alarm"].read_object([&](JsonObject& alarm) { hearer.alarm = read_alarm(alarm, scene); });
    });
  }
}

void list_sounds(const JsonValue& value, Reading& reading) {
  const auto entries = value.entries();
  if (entries.size() > max_scene_items)
    return value.fail("a scene holds at most " + std::to_string(max_scene_items) + " sounds");
  for (const auto& [key, definition] : entries) reading.named_sounds.emplace(key, Reading::NamedSound{definition});
}

void read_scene_mix(const JsonValue& value, const SoundReader& sounds, Reading& reading) {
  Scene& scene = reading.scene;
  if (value.is_object()) {
    scene.mix = read_mix(value, scene.materials, sounds, false);
  } else if (!value.is_null() && value.read(scene.mix_file)) {
    scene.mix_file = reading.folder / scene.mix_file;
    Result<Mix> loaded = load_mix(scene.mix_file, reading.sound_context());
    if (!loaded) return value.fail(loaded.error().message);
    scene.mix = *std::move(loaded);
    for (const MaterialDesc& material : scene.mix->materials) scene.materials.set(material);
  }
  // They are among the scene's now, which may change them further.
  if (scene.mix) scene.mix->materials.clear();
}

void take_loaded_files(const Scene& earlier, Reading& reading) {
  reading.scene.audio = earlier.audio;
  for (const ScenePiece& piece : earlier.geometry)
    if (piece.mesh) reading.meshes.emplace(piece.mesh_recipe, *piece.mesh);
}

void read_scene_keys(JsonObject& keys, Reading& reading) {
  Scene& scene = reading.scene;
  keys.read_format(scene_file_format);
  if (!keys["duration"].is_null()) keys["duration"].read(scene.duration, 0.0, max_scene_seconds);
  keys["seed"].read(scene.seed);
  keys["voices"].read(scene.voices, 1, max_voices);
  keys["output"].read_object([&](JsonObject& output) { read_output(output, reading); });
  keys["acoustics"].read_object([&](JsonObject& acoustics) { read_acoustics(acoustics, scene); });
  scene.room = read_room(keys["room"]);
  read_listeners(keys, reading);

  // A material may name a sound and a sound a material, so each sound loads when it is first needed.
  list_sounds(keys["sounds"], reading);
  const SoundReader sounds = [&](const JsonValue& value, const std::string& place) {
    return read_sound(value, reading, place);
  };
  read_scene_mix(keys["mix"], sounds, reading);
  read_materials(keys["materials"], scene.materials, sounds);
  for (const auto& entry : reading.named_sounds) named_sound(entry.first, reading);

  reading.names["listener"].push_back({});
  read_geometry(keys["geometry"], reading);
  read_emitters(keys["emitters"], reading);
  read_hearers(keys["hearers"], scene);
  read_bodies(keys["bodies"], reading);
  read_walkers(keys["walkers"], reading);
  scene.timeline = read_timeline(keys["timeline"], reading);
  read_stations(keys["stations"], reading);
}

}  // namespace
}  // namespace scene_file

Result<Scene> parse_scene(std::string_view text, const std::filesystem::path& file, const Scene* earlier,
                          const AudioLoader& load_audio) {
  Scene scene{.source = to_utf8(file)};
  const Result<Json> document = parse_json(text, scene.source);
  if (!document) return document.error();
  JsonReader reader{*document, scene.source};
  scene_file::Reading reading{scene, reader, file.parent_path(), load_audio};
  if (earlier) scene_file::take_loaded_files(*earlier, reading);
  reader.root().read_object([&](JsonObject& keys) { scene_file::read_scene_keys(keys, reading); });
  if (!reader.status()) return reader.status().error();
  scene.audio.forget_unused();
  scene.warnings = reader.warnings();
  return scene;
}

Result<Scene> load_scene(const std::filesystem::path& file, const Scene* earlier, const AudioLoader& load_audio) {
  const Result<std::string> text = read_file(file, max_json_bytes);
  if (!text) return text.error();
  return parse_scene(*text, file, earlier, load_audio);
}

}  // namespace knell
