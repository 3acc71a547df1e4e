#include "knell/access_file.hpp"

#include <algorithm>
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
#include "knell/internal/text.hpp"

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

/// A number out of range is reported, and gives the nearest one: whoever typed 100 wanted large captions.
void read_clamped(const JsonValue& value, float& number, float low, float high) {
  if (double typed = 0; !value.read(number, low, high) && value.is_number() && value.read(typed))
    number = static_cast<float>(std::clamp<double>(typed, low, high));
}

void read_category_settings(const JsonValue& value, AccessSettings& settings) {
  const auto entries = value.entries();
  if (entries.size() > max_categories) return value.fail("has more than " + std::to_string(max_categories));
  for (const auto& [name, entry] : entries) {
    CategorySettings& category = settings.edit(category_named(name));
    entry.read_object([&](JsonObject& keys) {
      keys["visible"].read(category.visible);
      read_hex_colour(keys[keys.has("color") ? "color" : "colour"], category.colour);
      read_clamped(keys["volume"], category.volume, 0, 1);
    });
  }
}

struct AccessFile {
  AccessSettings settings{};
  Json document{Json::Object{}};
  std::vector<JsonComment> comments{};
  std::vector<std::string> faults{};
  std::optional<std::string> broken_text{};  ///< If it is not a JSON object.
};

Result<AccessFile> read_access_file(const std::filesystem::path& path) {
  constexpr std::size_t most_faults = 20;
  AccessFile file;
  std::error_code ignored;
  if (!file_info(path) && status(path, ignored).type() == std::filesystem::file_type::not_found) return file;
  const Result<std::string> text = read_file(path, max_json_bytes);
  if (!text) return text.error();
  if (text->find_first_not_of("\xEF\xBB\xBF \t\r\n") == std::string::npos) return file;
  const Result<Json> parsed = parse_json(*text, to_utf8(path), &file.comments, &file.document);
  if (parsed) file.document = *parsed;

  AccessSettings& settings = file.settings;
  JsonReader reader{file.document, to_utf8(path), most_faults};
  const bool is_object = reader.root().read_object([&](JsonObject& keys) {
    keys.read_format(access_file_format, false);
    for (const AccessSwitch& one : access_switches) keys[one.key].read(settings.*one.value);
    for (const AccessNumber& one : access_numbers) read_clamped(keys[one.key], settings.*one.value, one.low, one.high);
    if (OutputMode mode{}; !keys["mode"].is_null() && read_output_mode(keys["mode"], mode)) settings.mode = mode;
    keys["sofa"].read(settings.sofa);
    read_category_settings(keys["categories"], settings);
  });
  file.faults = parsed ? reader.errors() : std::vector{parsed.error().message};
  if (!parsed || !is_object) file.broken_text = *text;
  return file;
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

const Json* member_of(const Json* object, std::string_view key) {
  if (const auto* members = object != nullptr ? std::get_if<Json::Object>(&object->value) : nullptr)
    for (const JsonMember& member : *members)
      if (member.key == key) return &member.value;
  return nullptr;
}

/// Changes `held` only where `now` differs from `was`, so that keys and values which this version cannot use stay.
void apply_changes(Json& held, const Json* was, const Json& now) {
  auto* const members = std::get_if<Json::Object>(&held.value);
  const auto* const wanted = std::get_if<Json::Object>(&now.value);
  if (members == nullptr || wanted == nullptr) {
    if (was == nullptr || write_json(*was) != write_json(now)) held = now;
    return;
  }
  const auto spelling_of = [&](std::string_view key) {
    return [&now, key](const JsonMember& member) {
      if (member_of(&now, member.key) != nullptr) return member.key == key;
      const std::string typed = snake_case(member.key);
      return equal_ignoring_case(member.key, key) || typed == key || (typed == "color" && key == "colour");
    };
  };
  if (const auto* before = was != nullptr ? std::get_if<Json::Object>(&was->value) : nullptr)
    for (const JsonMember& old : *before)
      if (member_of(&now, old.key) == nullptr) std::erase_if(*members, spelling_of(old.key));
  for (const JsonMember& member : *wanted) {
    const auto found = std::find_if(members->rbegin(), members->rend(), spelling_of(member.key));
    if (found == members->rend()) {
      members->push_back(member);
    } else {
      apply_changes(found->value, member_of(was, member.key), member.value);
    }
  }
}

}  // namespace

Result<AccessSettings> load_access_settings(const std::filesystem::path& file, std::vector<std::string>* faults) {
  const Result<AccessFile> read = read_access_file(file);
  if (!read) return read.error();
  if (read->broken_text) return Error{read->faults.front()};
  if (faults != nullptr) *faults = read->faults;
  return read->settings;
}

Status save_access_settings(const std::filesystem::path& file, const AccessSettings& settings) {
  Result<AccessFile> old = read_access_file(file);
  if (!old) return old.error();
  if (old->broken_text) {
    std::filesystem::path copy = std::filesystem::path{file} += ".damaged";
    for (int number = 2; file_info(copy); ++number) copy.replace_extension("damaged-" + std::to_string(number));
    if (Status kept = write_file(copy, *old->broken_text); !kept) return kept;
    old = AccessFile{};
  }
  const Json was = access_settings_json(old->settings);
  apply_changes(old->document, &was, access_settings_json(within_limits(settings)));
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(file.parent_path(), reported_by_the_write);
  return write_file(file, write_json(old->document, old->comments));
}

Status use_access_file(Access& access, const std::filesystem::path& file) {
  const Result<AccessFile> read = read_access_file(file);
  Status applied = access.set_settings(read ? read->settings : AccessSettings{});
  const std::vector<std::string> faults = read ? read->faults : std::vector{read.error().message};
  for (const std::string& fault : faults) access.engine().log(LogLevel::warning, fault);
  return faults.empty() ? applied : Error{faults.front()};
}

}  // namespace knell
