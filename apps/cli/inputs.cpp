#include "inputs.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "knell/device.hpp"
#include "knell/internal/json.hpp"
#include "knell/internal/text.hpp"
#include "knell/mix_file.hpp"
#include "knell/sound_file.hpp"
#include "terminal.hpp"

namespace knell::cli {
namespace {

bool holds_a_sound(const Json& document) {
  JsonReader reader{document, ""};
  bool found = false;
  reader.root().read_object([&](JsonObject& keys) {
    found = keys.has("props") ||
            std::ranges::any_of(sound_source_keys, [&](std::string_view key) { return keys.has(key); });
  });
  return found;
}

}  // namespace

bool is_scene(const std::string& input) {
  const std::filesystem::path file = path_from_utf8(input);
  if (is_scene_file_name(file) || is_level_file_name(file)) return true;
  if (is_sound_file_name(file) || !equal_ignoring_case(to_utf8(file.extension()), ".json")) return false;
  const Result<Json> document = load_json(file);
  return !document || !holds_a_sound(*document);
}

Result<Scene> open_scene(const Arguments& arguments) {
  if (const Status capped = obey_simd_variable(); !capped) return capped.error();
  const FilesRead read;
  Result<Scene> scene = load_scene_or_level(path_from_utf8(arguments.input), arguments.up);
  if (!scene) return scene;
  if (!scene->hrtf.empty()) FilesRead::note(scene->hrtf);
  if (const Status spared = check_inputs_spared(read, arguments); !spared) return spared.error();
  obey_mode_and_seed(*scene, arguments);
  return scene;
}

void obey_mode_and_seed(Scene& scene, const Arguments& arguments) {
  scene.mode = arguments.mode.value_or(scene.mode);
  scene.seed = arguments.seed.value_or(scene.seed);
}

namespace {

/// The built-in materials, and those of the mix in or above a folder.
Result<MaterialTable> project_materials(const std::filesystem::path& folder) {
  MaterialTable table;
  const Result<std::filesystem::path> file = nearest_mix_file(folder);
  if (!file) return file.error();
  if (file->empty()) return table;
  const Result<Mix> mix = load_mix(*file);
  if (!mix) return mix.error();
  for (const MaterialDesc& material : mix->materials) table.set(material);
  return table;
}

}  // namespace

Result<Sound> open_sound(const std::string& input) {
  if (const Status capped = obey_simd_variable(); !capped) return capped.error();
  // A batch holds many sounds of each folder.
  thread_local std::map<std::filesystem::path, Result<MaterialTable>> by_folder;
  const std::filesystem::path file = path_from_utf8(input), folder = file.parent_path();
  const Result<MaterialTable>* materials = nullptr;
  if (is_sound_file_name(file)) {
    if (!by_folder.contains(folder)) by_folder.emplace(folder, project_materials(folder));
    materials = &by_folder.at(folder);
  }
  Sound sound = load_sound(input, {.materials = materials != nullptr && *materials ? &**materials : nullptr});
  const Status loaded = sound.preload();
  if (loaded) return sound;
  // A faulty mix matters only to a sound that cannot do without it.
  if (materials != nullptr && !*materials) say_logged(LogLevel::warning, materials->error().message);
  return loaded.error();
}

void say_warnings(std::string_view input, std::span<const std::string> warnings) {
  for (const std::string& warning : warnings)
    say_logged(LogLevel::warning, warning.starts_with(input) ? warning : std::string{input} + ": " + warning);
}

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code error;
  if (exists(a, error)) return is_regular_file(a, error) && equivalent(a, b, error);
  return absolute(a, error).lexically_normal() == absolute(b, error).lexically_normal();
}

Outcome check_outputs_differ(const Arguments& arguments) {
  const std::array names{arguments.input, arguments.output, arguments.report, arguments.captions, arguments.map};
  for (std::size_t later = 1; later < names.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later && !names[later].empty(); ++earlier) {
      if (!is_same_file(path_from_utf8(names[later]), path_from_utf8(names[earlier]))) continue;
      return {Outcome::wrong_usage, names[later] + (earlier == 0 ? ": that is the input; write to another file"
                                                                 : ": two outputs cannot go to one file")};
    }
  }
  return {};
}

Status check_inputs_spared(const FilesRead& read, const Arguments& arguments) {
  for (const std::string& output : {arguments.output, arguments.report, arguments.captions, arguments.map})
    if (Status spared = read.may_replace(path_from_utf8(output)); !spared) return spared;
  return {};
}

Status make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  return error ? Error{to_utf8(folder) + ": cannot make the folder: " + error.message()} : Status{};
}

}  // namespace knell::cli
