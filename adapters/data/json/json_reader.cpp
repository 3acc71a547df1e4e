#include <algorithm>
#include <array>
#include <cmath>

#include "json_text.hpp"
#include "knell/data.hpp"
#include "knell/internal/json.hpp"
#include "knell/internal/text.hpp"

namespace knell {
namespace {

/// Above this a double skips whole numbers.
constexpr double largest_exact_whole = 0x1p53;

std::string describe_json(const Json& json) {
  if (const auto* flag = std::get_if<bool>(&json.value)) return *flag ? "true" : "false";
  if (const auto* number = std::get_if<double>(&json.value)) return json_number(*number);
  if (const auto* text = std::get_if<std::string>(&json.value)) return "the text " + in_quotes(*text);
  if (std::holds_alternative<Json::Array>(json.value)) return "a list";
  return std::holds_alternative<Json::Object>(json.value) ? "an object" : "null";
}

std::string describe_range(double low, double high) {
  const auto is_open = [](double limit) { return std::abs(limit) >= 1e38; };
  if (is_open(high) && !is_open(low)) return "at least " + json_number(low);
  if (is_open(low) && !is_open(high)) return "at most " + json_number(high);
  return "from " + json_number(low) + " to " + json_number(high);
}

/// Adds the steps from `parent` down to `target`, last first: a key, or else an index.
bool find_steps(const Json& parent, const Json* target,
                std::vector<std::variant<std::size_t, std::string_view>>& steps) {
  if (&parent == target) return true;
  if (const auto* items = std::get_if<Json::Array>(&parent.value)) {
    for (std::size_t index = 0; index < items->size(); ++index) {
      if (!find_steps((*items)[index], target, steps)) continue;
      steps.emplace_back(index);
      return true;
    }
  } else if (const auto* members = std::get_if<Json::Object>(&parent.value)) {
    for (const JsonMember& member : *members) {
      if (!find_steps(member.value, target, steps)) continue;
      steps.emplace_back(member.key);
      return true;
    }
  }
  return false;
}

bool is_same_key(std::string_view written, std::string_view key) {
  if (written.empty() || key.empty() || lower_case(written[0]) != lower_case(key[0])) return false;
  return equal_ignoring_case(written, key) || (written.size() < key.size() && snake_case(written) == key);
}

}  // namespace

template <class T>
const T* JsonValue::expect(std::string_view what) const {
  const T* found = get<T>();
  if (json_ && !found) fail("expected " + std::string{what} + ", not " + describe_json(*json_));
  return found;
}

bool JsonValue::read(bool& flag) const {
  const auto* found = expect<bool>("true or false");
  if (found) flag = *found;
  return found != nullptr;
}

bool JsonValue::read(std::string& text) const {
  const auto* found = expect<std::string>("text");
  if (found) text = *found;
  return found != nullptr;
}

bool JsonValue::read(Vec3& point) const {
  if (!expect<Json::Array>("three numbers")) return false;
  const std::vector<JsonValue> parts = items();
  if (parts.size() != 3) fail("expected three numbers, not " + std::to_string(parts.size()));
  Vec3 found;
  if (parts.size() != 3 || !parts[0].read(found.x) || !parts[1].read(found.y) || !parts[2].read(found.z)) return false;
  point = found;
  return true;
}

bool JsonValue::read(std::filesystem::path& path) const {
  std::string text;
  if (!read(text)) return false;
  // "sounds\new.wav" is valid JSON with a line end in it.
  if (text.empty() || std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; })) {
    fail(text.empty() ? "the path is empty"
                      : in_quotes(text) + R"( holds a control character; in a path write / or \\)");
    return false;
  }
  std::ranges::replace(text, '\\', '/');
  path = path_from_utf8(text);
  return true;
}

std::optional<double> JsonValue::number_within(double low, double high, bool whole) const {
  const auto* number = expect<double>(whole ? "a whole number" : "a number");
  if (!number) return std::nullopt;
  if (whole) {
    low = std::max(low, -largest_exact_whole);
    high = std::min(high, largest_exact_whole);
  }
  const bool is_within = *number >= low && *number <= high;
  if (is_within && (!whole || *number == std::trunc(*number))) return *number;
  fail("must be " + (is_within ? "a whole number" : describe_range(low, high)) + ", not " + json_number(*number));
  return std::nullopt;
}

std::optional<double> JsonValue::number_within(float low, float high, bool whole) const {
  if (!json_) return std::nullopt;
  if (const auto* number = get<double>(); number && *number >= low && *number <= high) return *number;
  // 0.05F is above 0.05, yet a limit of 0.05F must let a written 0.05 through.
  return number_within(as_written(low), as_written(high), whole);
}

std::optional<std::size_t> JsonValue::word_index(std::span<const std::string_view> words) const {
  std::string word;
  if (!read(word)) return std::nullopt;
  const auto found = std::ranges::find_if(words, [&](std::string_view each) { return is_same_key(word, each); });
  if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
  fail("unknown word " + in_quotes(word) + suggestion(word, words));
  return std::nullopt;
}

bool JsonValue::read_object(const std::function<void(JsonObject&)>& read_keys) const {
  if (!expect<Json::Object>("an object")) return false;
  JsonObject keys{*this};
  keys.asked_.reserve(32);
  keys.found_.reserve(keys.members().size());
  read_keys(keys);
  keys.finish();
  return true;
}

std::vector<JsonValue> JsonValue::items(std::size_t most) const {
  const auto* list = expect<Json::Array>("a list");
  if (!list) return {};
  if (list->size() > most) {
    fail("has " + std::to_string(list->size()) + " items, and the limit is " + std::to_string(most));
    return {};
  }
  std::vector<JsonValue> found;
  found.reserve(list->size());
  for (const Json& item : *list) found.push_back({*reader_, &item});
  return found;
}

std::vector<std::pair<std::string_view, JsonValue>> JsonValue::entries() const {
  std::vector<std::pair<std::string_view, JsonValue>> found;
  if (const auto* members = expect<Json::Object>("an object"))
    for (const JsonMember& member : *members) found.emplace_back(member.key, JsonValue{*reader_, &member.value});
  return found;
}

std::string JsonValue::place() const {
  if (!json_) return reader_->source_;
  std::vector<std::variant<std::size_t, std::string_view>> steps;
  find_steps(*reader_->document_, json_, steps);
  std::ranges::reverse(steps);
  std::string path;
  for (const auto& step : steps)
    path = step.index() == 0 ? item_place(path, std::get<0>(step)) : member_place(path, std::get<1>(step));
  return full_place(reader_->source_, json_->line, json_->column, path);
}

void JsonValue::fail(std::string_view cause) const {
  if (reader_->takes_errors()) reader_->errors_.push_back(full_place(place(), 0, 0, cause));
}

void JsonValue::warn(std::string_view remark) const { reader_->warnings_.push_back(full_place(place(), 0, 0, remark)); }

JsonValue JsonObject::operator[](std::string_view key) {
  asked_.emplace_back(key);
  JsonValue found{*self_.reader_, nullptr};
  for (const JsonMember& member : members()) {
    if (!is_same_key(member.key, key)) continue;
    const bool is_repeat = found.json_ != nullptr;
    found.json_ = found_.emplace_back(&member.value);
    if (is_repeat) found.fail(in_quotes(key) + " is given twice");
  }
  return found;
}

bool JsonObject::has(std::string_view key) const {
  return std::ranges::any_of(members(), [&](const JsonMember& member) { return is_same_key(member.key, key); });
}

JsonValue JsonObject::require(std::string_view key) {
  const JsonValue found = (*this)[key];
  if (!found) fail(in_quotes(key) + " is missing");
  return found;
}

void JsonObject::read_format(int newest, bool required) {
  const JsonValue format = required ? require("format") : (*this)["format"];
  int version = newest;
  format.read(version, 1);
  if (version > newest)
    format.fail("format " + std::to_string(version) +
                " is newer than this version of knell, which reads up to format " + std::to_string(newest));
  std::string schema;
  (*this)["$schema"].read(schema);
}

void JsonObject::fail(std::string cause) {
  if (fault_.empty()) fault_ = std::move(cause);
}

void JsonObject::finish() {
  for (const JsonMember& member : members()) {
    if (!self_.reader_->takes_errors()) return;
    if (std::ranges::find(found_, &member.value) != found_.end()) continue;
    std::vector<std::string_view> known;
    for (const std::string& key : asked_)
      if (key != "$schema" && std::ranges::find(known, key) == known.end()) known.emplace_back(key);
    JsonValue{*self_.reader_, &member.value}.fail("unknown key " + in_quotes(member.key) +
                                                  suggestion(member.key, known));
  }
  if (!fault_.empty()) self_.fail(fault_);
}

}  // namespace knell
