#include <algorithm>
#include <cmath>

#include "knell/files.hpp"
#include "knell/sound_file.hpp"
#include "reading.hpp"

namespace knell::scene_file {
namespace {

Sound add_sound(const SoundDesc& desc, Reading& reading, const std::string& place) {
  if (reading.failed()) return {};
  const Sound sound = make_sound(desc, reading.sound_context());
  reading.scene.sounds.push_back({place, sound});
  return sound;
}

Sound unnamed_sound(const JsonValue& value, Reading& reading, const std::string& place) {
  const SoundDesc desc = read_sound_desc(value, reading.folder);
  Sound& sound = reading.unnamed_sounds[write_sound_desc(desc, reading.folder)];
  if (!sound) sound = add_sound(desc, reading, place);
  return sound;
}

/// A bare word that names no file was meant as a key of `sounds`.
bool is_misspelt_key(const std::string& text, const Reading& reading) {
  return text.find_first_of("./\\") == std::string::npos && !looks_like_zzfx_line(text) &&
         file_info(reading.folder / path_from_utf8(text)).value_or(FileInfo{.is_folder = true}).is_folder;
}

}  // namespace

bool read_point(const JsonValue& value, Vec3& point) {
  Vec3 found;
  if (!value.read(found)) return false;
  if (std::max({std::abs(found.x), std::abs(found.y), std::abs(found.z)}) > max_scene_distance) {
    value.fail("each number must be within " + std::to_string(std::lround(max_scene_distance)) + " of zero");
    return false;
  }
  point = found;
  return true;
}

bool read_volume(const JsonValue& value, Volume& volume) {
  return value.read_object([&](JsonObject& keys) {
    read_point(keys.require("min"), volume.min);
    read_point(keys.require("max"), volume.max);
    if (volume.min.x > volume.max.x || volume.min.y > volume.max.y || volume.min.z > volume.max.z)
      keys.fail(R"("min" must not be above "max" on any axis)");
  });
}

bool read_direction(const JsonValue& value, Vec3& direction) {
  Vec3 found;
  if (!read_point(value, found)) return false;
  found = normalized(found, {});
  if (found == Vec3{}) {
    value.fail("a direction cannot be zero");
    return false;
  }
  direction = found;
  return true;
}

bool read_seconds(const JsonValue& value, double& seconds) { return value.read(seconds, 0, max_scene_seconds); }

void read_start(const JsonValue& value, SceneStart& start) {
  double seconds = 0;
  if (value.is_null()) {
    start.reset();
  } else if (read_seconds(value, seconds)) {
    start = seconds;
  }
}

void read_name(const JsonValue& value, Reading& reading, SceneTarget target, std::string& name) {
  if (!value.read(name) || name.empty()) return;
  if (name == "listener" && target == SceneTarget{}) return;
  if (name == "listener") value.fail("that name is the first listener's own");
  reading.names[name].push_back(target);
}

Sound named_sound(const std::string& key, Reading& reading) {
  Reading::NamedSound& named = reading.named_sounds.at(key);
  if (!named.sound) {
    SoundDesc desc = read_sound_desc(named.definition, reading.folder);
    // A file brings a name of its own.
    if (desc.settings.name.empty() && !std::holds_alternative<FileSource>(desc.source)) desc.settings.name = key;
    named.sound = add_sound(desc, reading, "sounds." + key);
  }
  return named.sound;
}

Sound read_sound(const JsonValue& value, Reading& reading, const std::string& place) {
  if (!value || value.is_null() || reading.failed()) return {};
  std::string text;
  if (!value.is_text() || !value.read(text)) return unnamed_sound(value, reading, place);
  if (reading.named_sounds.contains(text)) return named_sound(text, reading);
  Sound& sound = reading.spelt_sounds[text];
  if (sound) return sound;
  if (is_misspelt_key(text, reading)) {
    std::vector<std::string_view> known;
    known.reserve(reading.named_sounds.size());
    for (const auto& entry : reading.named_sounds) known.emplace_back(entry.first);
    value.fail(in_quotes(text) + R"( is no key of "sounds", file or ZzFX line)" + suggestion(text, known));
  }
  sound = unnamed_sound(value, reading, place);
  return sound;
}

}  // namespace knell::scene_file
