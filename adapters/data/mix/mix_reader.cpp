#include <algorithm>
#include <set>
#include <utility>

#include "knell/data.hpp"
#include "knell/internal/mix_json.hpp"
#include "knell/internal/setting_json.hpp"
#include "knell/internal/text.hpp"
#include "knell/mix_file.hpp"
#include "knell/mix_table.hpp"

namespace knell {
namespace {

template <class Part>
void read_mix_numbers(JsonObject& keys, Part& part) {
  for (const MixSetting<Part>& row : mix_settings<Part>) {
    MixNumber& number = part.*row.number;
    const JsonValue value = keys[row.setting.name];
    if (!read_curves(value, row.setting, number.curves)) read_setting(value, row.setting, number.value);
  }
}

template <class Part>
void read_mix_part(const JsonValue& value, std::optional<Part>& part) {
  if (!value.is_null()) value.read_object([&](JsonObject& keys) { read_mix_numbers(keys, part.emplace()); });
}

/// A list, or its only item.
std::vector<JsonValue> one_or_more(const JsonValue& value, std::size_t most) {
  return value.is_object() ? std::vector{value} : value.items(most);
}

BusSettings read_bus_settings(const JsonValue& value, Category category) {
  BusSettings settings;
  value.read_object([&](JsonObject& keys) {
    read_mix_numbers(keys, settings);
    for (const JsonValue& item : one_or_more(keys["eq"], max_eq_bands)) {
      item.read_object([&](JsonObject& band) {
        band["shape"].read_word(settings.eq.emplace_back().shape, eq_shape_names);
        read_mix_numbers(band, settings.eq.back());
      });
    }
    read_mix_part(keys["compressor"], settings.compressor);
    read_mix_part(keys["delay"], settings.delay);
    for (const JsonValue& item : one_or_more(keys["duck"], max_bus_duckings)) {
      item.read_object([&](JsonObject& ducking) {
        read_category(ducking.require("by"), settings.duck.emplace_back().by);
        read_mix_numbers(ducking, settings.duck.back());
      });
    }
    keys["own_time"].read(settings.own_time);
  });
  if (const Status checked = check(category, settings); !checked) value.fail(checked.error().message);
  return settings;
}

void read_mix_categories(const JsonValue& value, Mix& mix) {
  std::set<std::string, std::less<>> buses{"master"};
  const auto add_bus = [&](Category category) {
    while (buses.emplace(category.name()).second) category = category.parent();
  };
  for (const Category category : built_in_categories) add_bus(category);
  for (const auto& [name, settings] : value.entries()) {
    Category category;
    if (!read_category_name(settings, name, category)) return;
    if (std::ranges::count(mix.categories, category, &Mix::Entry::category) > 0)
      return settings.fail(in_quotes(category.name()) + " is given twice");
    mix.categories.push_back({category, read_bus_settings(settings, category)});
    add_bus(category);
    for (const BusDucking& ducking : mix.categories.back().settings.duck) add_bus(ducking.by);
    if (buses.size() > max_categories)
      return settings.fail("a mix has at most " + std::to_string(max_categories) +
                           " categories, built-in ones included");
  }
  if (const Status checked = check_ducking(mix.categories); !checked) value.fail(checked.error().message);
}

}  // namespace

Mix read_mix(const JsonValue& value, MaterialTable& table, const SoundReader& read_sound, bool is_whole_file) {
  Mix mix;
  value.read_object([&](JsonObject& keys) {
    keys.read_format(mix_file_format, is_whole_file);
    read_setting(keys[ceiling_setting.name], ceiling_setting, mix.ceiling_db);
    read_mix_categories(keys["categories"], mix);
    for (const JsonValue& item : keys["parameters"].items(max_parameters))
      if (std::string name; item.read(name)) read_parameter_name(item, name, mix.parameters.emplace_back());
    mix.materials = read_materials(keys["materials"], table, read_sound);
  });
  return mix;
}

Result<Mix> parse_mix(std::string_view text, std::string_view source, const SoundContext& context) {
  const Result<Json> document = parse_json(text, source);
  if (!document) return document.error();
  JsonReader reader{*document, std::string{source}};
  MaterialTable table = context.materials != nullptr ? *context.materials : MaterialTable{};
  SoundContext own = context;
  own.materials = &table;
  const auto read_sound = [&](const JsonValue& value, const std::string& /*place*/) {
    if (value.is_null()) return Sound{};
    const SoundDesc desc = read_sound_desc(value, context.folder);
    if (!reader.status()) return Sound{};
    Sound sound = make_sound(desc, own);
    if (const Status loaded = sound.preload(); !loaded) value.fail(loaded.error().message);
    return sound;
  };
  Mix mix = read_mix(reader.root(), table, read_sound, true);
  if (!reader.status()) return reader.status().error();
  return mix;
}

Result<Mix> load_mix(const std::filesystem::path& file, SoundContext context) {
  if (context.on_file) context.on_file(file);
  const Result<std::string> text = read_file(file, max_json_bytes);
  if (!text) return text.error();
  context.folder = file.parent_path();
  return parse_mix(*text, to_utf8(file), context);
}

Result<BusSettings> parse_bus_settings(std::string_view text, std::string_view source, Category category) {
  const Result<Json> document = parse_json(text, source);
  if (!document) return document.error();
  JsonReader reader{*document, std::string{source}};
  BusSettings settings = read_bus_settings(reader.root(), category);
  if (!reader.status()) return reader.status().error();
  return settings;
}

bool is_mix_file_name(const std::filesystem::path& file) {
  return ends_with_ignoring_case(to_utf8(file.filename()), ".mix.json");
}

Result<std::filesystem::path> mix_file_in(const std::filesystem::path& folder) {
  Result<std::vector<std::string>> names = list_folder(folder);
  if (!names) return names.error();
  std::erase_if(
      *names, [](const std::string& name) { return name.starts_with('.') || !is_mix_file_name(path_from_utf8(name)); });
  if (names->size() > 1)
    return Error{to_utf8(folder) + ": holds two mixes, " + in_quotes((*names)[0]) + " and " + in_quotes((*names)[1]) +
                 "; keep one"};
  return names->empty() ? std::filesystem::path{} : folder / path_from_utf8(names->front());
}

Result<std::filesystem::path> nearest_mix_file(const std::filesystem::path& folder) {
  for (std::filesystem::path within = resolved_path(folder / "."); within.has_relative_path();
       within = within.parent_path()) {
    if (!list_folder(within)) break;
    if (Result<std::filesystem::path> found = mix_file_in(within); !found || !found->empty()) return found;
  }
  return std::filesystem::path{};
}

}  // namespace knell
