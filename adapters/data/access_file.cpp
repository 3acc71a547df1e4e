#include "knell/access_file.hpp"

#include <array>
#include <charconv>
#include <cstdio>
#include <string>
#include <system_error>
#include <vector>

#include "knell/access.hpp"
#include "knell/data.hpp"
#include "knell/engine.hpp"
#include "knell/internal/json.hpp"

namespace knell {
namespace {

constexpr int access_file_format = 1;

void read_hex_colour(const JsonValue& value, Colour& colour) {
  std::string text;
  if (!value.read(text)) return;
  std::uint32_t bits = 0;
  const char* const end = text.data() + text.size();
  if (text.size() != 7 || text[0] != '#' || std::from_chars(text.data() + 1, end, bits, 16).ptr != end) {
    return value.fail("must be a colour such as \"#56b4e9\", not " + in_quotes(text));
  }
  colour = {static_cast<std::uint8_t>(bits >> 16U), static_cast<std::uint8_t>(bits >> 8U),
            static_cast<std::uint8_t>(bits)};
}

std::string hex_colour(Colour colour) {
  std::array<char, 8> text{};
  std::snprintf(text.data(), text.size(), "#%02x%02x%02x", colour.red, colour.green, colour.blue);
  return text.data();
}

void read_category_settings(const JsonValue& value, AccessSettings& settings) {
  const auto entries = value.entries();
  if (entries.size() > max_categories) return value.fail("has more than " + std::to_string(max_categories));
  for (const auto& [name, entry] : entries) {
    CategorySettings& category = settings.edit(category_named(name));
    entry.read_object([&](JsonObject& keys) {
      keys["visible"].read(category.visible);
      read_hex_colour(keys[keys.has("color") ? "color" : "colour"], category.colour);
      keys["volume"].read(category.volume, 0, 1);
    });
  }
}

Result<AccessSettings> read_access_file(const std::filesystem::path& file, std::vector<JsonComment>* comments) {
  AccessSettings settings;
  std::error_code ignored;
  if (std::filesystem::status(file, ignored).type() == std::filesystem::file_type::not_found) return settings;
  const Result<Json> document = load_json(file, comments);
  if (!document) return document.error();
  JsonReader reader{*document, to_utf8(file)};
  reader.root().read_object([&](JsonObject& keys) {
    keys.read_format(access_file_format, false);
    for (const AccessSwitch& one : access_switches) keys[one.key].read(settings.*one.value);
    for (const AccessNumber& one : access_numbers) keys[one.key].read(settings.*one.value, one.low, one.high);
    if (OutputMode mode{}; !keys["mode"].is_null() && read_output_mode(keys["mode"], mode)) settings.mode = mode;
    keys["sofa"].read(settings.sofa);
    read_category_settings(keys["categories"], settings);
  });
  if (!reader.status()) return reader.status().error();
  return settings;
}

// Every setting is written, so that the file shows a player what there is to change.
Json access_settings_json(const AccessSettings& settings) {
  Json document;
  document.add("format", access_file_format);
  for (const AccessSwitch& one : access_switches) document.add(one.key, settings.*one.value);
  for (const AccessNumber& one : access_numbers) document.add(one.key, settings.*one.value);
  document.add("mode", settings.mode ? Json(name_of(*settings.mode)) : Json());
  document.add("sofa", settings.sofa);
  Json categories{Json::Object{}};
  for (const CategorySettings& category : settings.categories) {
    Json entry;
    entry.add("visible", category.visible).add("colour", hex_colour(category.colour)).add("volume", category.volume);
    categories.add(category.category.name(), std::move(entry));
  }
  document.add("categories", std::move(categories));
  return document;
}

}  // namespace

Result<AccessSettings> load_access_settings(const std::filesystem::path& file) {
  return read_access_file(file, nullptr);
}

Status save_access_settings(const std::filesystem::path& file, const AccessSettings& settings) {
  std::vector<JsonComment> comments;
  if (const auto old = read_access_file(file, &comments); !old) {
    return Error{old.error().message + " (settings are not saved until the file is mended or removed)"};
  }
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(file.parent_path(), reported_by_the_write);
  return write_file(file, write_json(access_settings_json(within_limits(settings)), comments));
}

Status use_access_file(Access& access, const std::filesystem::path& file) {
  const Result<AccessSettings> settings = load_access_settings(file);
  Status applied = access.set_settings(settings ? *settings : AccessSettings{});
  if (settings) return applied;
  Error damage{settings.error().message + " (using the default settings)"};
  access.engine().log(LogLevel::warning, damage.message);
  return damage;
}

}  // namespace knell
