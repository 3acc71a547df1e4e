#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "knell/internal/json.hpp"
#include "knell/internal/mix_json.hpp"
#include "knell/scene.hpp"

namespace knell::scene_file {

/// What the parts of a scene file share while it is read.
struct Reading {
  struct NamedSound {
    JsonValue definition;
    Sound sound{};                             ///< Once it is loaded.
    std::vector<SceneTarget> emitters{};       ///< Those that play it.
    std::optional<SceneTarget> own_emitter{};  ///< Made when a timeline plays the sound by its key.
  };

  Scene& scene;
  const JsonReader& reader;
  std::filesystem::path folder;
  const AudioLoader& load_audio;
  std::map<std::string, std::vector<SceneTarget>, std::less<>> names{};
  std::map<std::string, NamedSound, std::less<>> named_sounds{};
  std::map<std::string, Sound> unnamed_sounds{};  ///< By their definitions, so that each loads once.
  std::map<std::string, Sound> spelt_sounds{};    ///< By the line or path as written, so that each is parsed once.
  std::map<std::string, MeshPiece> meshes{};      ///< By their recipes.
  std::size_t actions = 0;

  SoundContext sound_context() const {
    return {.folder = folder, .materials = &scene.materials, .audio = &scene.audio, .load_audio = load_audio};
  }
  /// After an error nothing more is loaded.
  bool failed() const { return !reader.status(); }
};

// Values. Like `JsonValue::read`, each leaves its target alone if there is nothing to read.

bool read_point(const JsonValue& value, Vec3& point);
/// An object with a `min` and a `max`.
bool read_volume(const JsonValue& value, Volume& volume);
/// Stored with unit length.
bool read_direction(const JsonValue& value, Vec3& direction);
bool read_seconds(const JsonValue& value, double& seconds);
/// A time, or null for "when the timeline says".
void read_start(const JsonValue& value, SceneStart& start);
/// Lets the timeline find `target` by the name.
void read_name(const JsonValue& value, Reading& reading, SceneTarget target, std::string& name);
/// A key of `sounds`, or a sound itself, which `place` then names in errors. Null is no sound.
Sound read_sound(const JsonValue& value, Reading& reading, const std::string& place);
Sound named_sound(const std::string& key, Reading& reading);

// Parts, in the order in which they must be read.

void read_geometry(const JsonValue& value, Reading& reading);
void read_emitters(const JsonValue& value, Reading& reading);
void read_bodies(const JsonValue& value, Reading& reading);
void read_walkers(const JsonValue& value, Reading& reading);
std::vector<SceneAction> read_timeline(const JsonValue& value, Reading& reading);
void read_stations(const JsonValue& value, Reading& reading);

}  // namespace knell::scene_file
