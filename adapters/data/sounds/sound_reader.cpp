#include "sound_reader.hpp"

#include "knell/data.hpp"
#include "knell/internal/json.hpp"
#include "knell/internal/text.hpp"
#include "setting_keys.hpp"
#include "zzfx_json.hpp"

namespace knell {
namespace {

template <class Target>
void read_keys_of(JsonObject& keys, Target& target) {
  for_each_key(target, [&](const Setting& key, auto member) {
    const JsonValue value = keys[key.name];
    Curves* curves = curves_of(target, key);
    if (curves == nullptr || !read_curves(value, key, *curves)) read_setting(value, key, target.*member);
  });
}

/// An impact, a break or a footstep: an object, or just its material.
template <class Source>
Source read_strike(const JsonValue& value) {
  Source source;
  if (value.is_text()) {
    value.read(source.material);
  } else {
    value.read_object([&](JsonObject& keys) {
      read_keys_of(keys, source);
      if constexpr (requires { source.box; }) {
        if (source.box && source.sphere) keys.fail(R"(give a "box" or a "sphere", not both)");
      }
    });
  }
  return source;
}

FileSource read_file_source(const JsonValue& value, const std::filesystem::path& folder) {
  FileSource file{.folder = folder};
  value.read(file.path);
  return file;
}

SoundDesc read_sound_value(const JsonValue& value, const std::filesystem::path& folder, std::size_t depth);

/// Variations or layers. `none` is the error for an empty list.
std::vector<SoundDesc> read_parts(const JsonValue& value, const std::filesystem::path& folder, std::size_t depth,
                                  std::size_t most, std::string_view none) {
  std::vector<SoundDesc> parts;
  if (depth == max_sound_nesting) {
    value.fail("sounds are nested more than " + std::to_string(max_sound_nesting) + " deep");
    return parts;
  }
  for (const JsonValue& item : value.items(most)) parts.push_back(read_sound_value(item, folder, depth + 1));
  if (parts.empty()) value.fail(none);
  return parts;
}

SoundDesc desc_of_line(const ZzfxLine& line) { return {.source = line.params, .settings = {.name = line.name}}; }

SoundDesc read_source(JsonObject& keys, const std::filesystem::path& folder, std::size_t depth) {
  std::string_view kind;
  for (const std::string_view key : sound_source_keys) {
    const JsonValue value = keys[key];
    if (value && !kind.empty()) value.fail("a sound has one source, and this one has " + in_quotes(kind) + " already");
    if (value) kind = key;
  }
  if (kind == "zzfx") return desc_of_line(read_zzfx_json(keys[kind]));
  if (kind == "file") return {read_file_source(keys[kind], folder)};
  if (kind == "impact") return {read_strike<ImpactSource>(keys[kind])};
  if (kind == "break") return {read_strike<BreakSource>(keys[kind])};
  if (kind == "footstep") return {read_strike<FootstepSource>(keys[kind])};
  if (kind == "variations")
    return {VariationsSource{
        read_parts(keys[kind], folder, depth, max_sound_parts, "there are no variations to choose from")}};
  if (kind == "layers")
    return {LayersSource{read_parts(keys[kind], folder, depth, max_sound_layers, "there are no layers")}};
  keys.fail(R"(a sound needs one of "zzfx", "file", "impact", "break", "footstep", "variations" or "layers")");
  return {};
}

void read_storage(JsonObject& keys, SoundSource& source) {
  bool streams = false;
  if (!keys["stream"].read(streams)) return;
  if (auto* file = std::get_if<FileSource>(&source)) {
    file->storage = streams ? Storage::stream : Storage::memory;
  } else {
    keys.fail(R"("stream" applies only to a "file")");
  }
}

void check_ranges_in_order(JsonObject& keys, const SoundSettings& settings) {
  if (settings.loop_end && *settings.loop_end <= settings.loop_start.value_or(0))
    keys["loop_end"].fail("must be after the loop's start");
  if (settings.trim && settings.trim->to <= settings.trim->from) keys["trim"].fail("expected a start and a later end");
  if (keys.has("max_distance") && keys.has("min_distance") && settings.max_distance < settings.min_distance)
    keys["max_distance"].fail("must not be less than min_distance");
}

std::vector<std::string> defaults_to_keep(const JsonObject& keys, const SoundDesc& desc) {
  const auto* file = std::get_if<FileSource>(&desc.source);
  const bool wraps = file != nullptr && !is_audio_file_name(file->path);
  const SoundSettings standard;
  std::vector<std::string> kept;
  for_each_key(standard, [&](const Setting& key, auto member) {
    const bool inherits = wraps || comes_from_parts(key, desc.source);
    if (inherits && keys.has(key.name) && desc.settings.*member == standard.*member) kept.emplace_back(key.name);
  });
  return kept;
}

SoundDesc read_sound_object(JsonObject& keys, const std::filesystem::path& folder, std::size_t depth, bool is_file) {
  keys.read_format(sound_file_format, is_file);
  SoundDesc desc = read_source(keys, folder, depth);
  keys["$schema"].read(desc.schema);
  keys["name"].read(desc.settings.name);
  keys["material"].read(desc.material);
  read_storage(keys, desc.source);
  read_keys_of(keys, desc.settings);
  check_ranges_in_order(keys, desc.settings);
  desc.kept_defaults = defaults_to_keep(keys, desc);
  // A setting of 0 lets ZzFX's own randomness stand, so a written 0 has to clear that.
  auto* zzfx = std::get_if<ZzfxParams>(&desc.source);
  if (zzfx && keys.has("pitch_randomness") && desc.settings.pitch_randomness == 0) zzfx->randomness = 0;
  return desc;
}

SoundDesc read_sound_value(const JsonValue& value, const std::filesystem::path& folder, std::size_t depth) {
  if (std::string text; value.is_text() && value.read(text))
    return is_line_and_no_file(text, folder) ? desc_of_line(read_zzfx_json(value))
                                             : SoundDesc{read_file_source(value, folder)};
  SoundDesc desc;
  if (value && !value.is_object()) value.fail("expected a sound: a file's name, a ZzFX line or an object");
  value.read_object([&](JsonObject& keys) { desc = read_sound_object(keys, folder, depth, false); });
  return desc;
}

}  // namespace

bool holds_json(const std::filesystem::path& file) {
  if (is_mres_file_name(file) || equal_ignoring_case(to_utf8(file.extension()), ".json")) return true;
  if (is_audio_file_name(file) || file_info(file).value_or(FileInfo{}).size == 0) return false;
  const auto bytes = open_file(file);
  std::string start(bytes ? static_cast<std::size_t>(std::min<std::int64_t>(64, (*bytes)->size())) : 0, '\0');
  if (!bytes || !(*bytes)->read(0, start)) return false;
  const std::size_t first = start.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  return first != std::string::npos && (start[first] == '{' || start[first] == '/');
}

bool operator==(const VariationsSource& a, const VariationsSource& b) { return a.choices == b.choices; }
bool operator==(const LayersSource& a, const LayersSource& b) { return a.layers == b.layers; }

SoundSettings default_settings(const SoundSource& source) {
  if (std::holds_alternative<ImpactSource>(source) || std::holds_alternative<BreakSource>(source))
    return {.category = Category::impacts};
  if (std::holds_alternative<FootstepSource>(source)) return {.category = Category::footsteps};
  return {};
}

SoundDesc read_sound_desc(const JsonValue& value, const std::filesystem::path& folder) {
  return read_sound_value(value, folder, 0);
}

Result<SoundDesc> parse_sound_desc(std::string_view text, std::string_view source,
                                   const std::filesystem::path& folder) {
  std::vector<JsonComment> comments;
  const Result<Json> document = parse_json(text, source, &comments);
  if (!document) return document.error();
  JsonReader reader{*document, std::string{source}};
  SoundDesc desc;
  reader.root().read_object([&](JsonObject& keys) {
    const bool is_mres = keys.has("props") || keys.has("uid") || (keys.has("type") && source.ends_with(".mres"));
    desc = is_mres ? read_mres(keys) : read_sound_object(keys, folder, 0, true);
  });
  if (!reader.status()) return reader.status().error();
  desc.comments = std::move(comments);
  desc.warnings = reader.warnings();
  return desc;
}

Result<SoundDesc> load_desc_of_file(const std::filesystem::path& file) {
  if (!holds_json(file) && file_info(file)) return SoundDesc{FileSource{file.filename(), file.parent_path()}};
  const Result<std::string> text = read_file(file, max_json_bytes);
  if (!text) return text.error();
  return parse_sound_desc(*text, to_utf8(file), file.parent_path());
}

Result<SoundDesc> load_sound_desc(std::string_view sound, const std::filesystem::path& folder) {
  if (!is_line_and_no_file(sound, folder)) return load_desc_of_file(folder / path_from_utf8(sound));
  const Result<ZzfxLine> line = read_zzfx_line(sound);
  if (!line) return line.error();
  return desc_of_line(*line);
}

}  // namespace knell
