#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "knell/category.hpp"
#include "knell/internal/spelling.hpp"
#include "knell/math.hpp"
#include "knell/output.hpp"
#include "knell/result.hpp"
#include "knell/sound_file.hpp"

/// What the readers and writers of knell's JSON files share. Part of knell::data.
///
///     JsonReader reader{document, "level.scene.json"};
///     reader.root().read_object([&](JsonObject& keys) {
///       keys.read_format(1);
///       keys["voices"].read(voices, 1, 4096);
///       keys["falloff"].read_word(falloff, falloff_names);
///     });
///     return reader.status();  // level.scene.json:3:13: voices: must be from 1 to 4096, not 0
namespace knell {

inline constexpr std::size_t max_json_bytes = std::size_t{32} << 20U;
inline constexpr std::size_t max_json_values = 2'000'000;
inline constexpr std::size_t max_json_depth = 64;

struct JsonMember;

/// A parsed value, or one to write. An object keeps the order of its keys.
struct Json {
  using Array = std::vector<Json>;
  using Object = std::vector<JsonMember>;

  Json();  ///< null
  Json(bool flag);
  Json(double number);
  /// 0.1F is written as 0.1.
  Json(float number);
  template <std::integral T>
  Json(T number);
  Json(std::string text);
  Json(std::string_view text);
  Json(const char* text);
  Json(Vec3 point);
  Json(Array items);
  Json(Object members);

  /// Appends a key to an object. A null becomes an object first.
  Json& add(std::string_view key, Json member);
  /// Appends it only if it differs from `standard`.
  template <class T>
  Json& add_changed(std::string_view key, const T& member, const std::type_identity_t<T>& standard) {
    return member == standard ? *this : add(key, member);
  }

  std::variant<std::monostate, bool, double, std::string, Array, Object> value;
  std::uint32_t line = 0, column = 0;  ///< From 1, if it was parsed.
};

struct JsonMember {
  std::string key;
  Json value;
};

template <std::integral T>
Json::Json(T number) : Json(static_cast<double>(number)) {}

/// Accepts comments, trailing commas and a byte-order mark; refuses a key given twice. `source` names it in errors.
/// On an error, `salvaged` gets what was read before it.
Result<Json> parse_json(std::string_view text, std::string_view source, std::vector<JsonComment>* comments = nullptr,
                        Json* salvaged = nullptr);
Result<Json> load_json(const std::filesystem::path& file, std::vector<JsonComment>* comments = nullptr);
/// One key a line, indented by two spaces, with a last line end. A list of numbers stays on one line, and a non-finite
/// number becomes null. A comment whose place is gone moves to what held it.
std::string write_json(const Json& document, std::span<const JsonComment> comments = {});
/// The double that a float's shortest decimal names, which is how a `Json` holds it: 0.1 for 0.1F.
double as_written(float number);

/// A user's text for a message: in quotes, on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);
/// `; did you mean "x"?` if one of `known` is near `word`; otherwise a list of them if they are few.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

class JsonObject;
class JsonReader;

/// A place in a document, which may hold nothing. Each `read` leaves its target alone if there is nothing, reports a
/// wrong type or range to the reader, and returns whether it stored a value.
class JsonValue {
 public:
  /// True if the document has a value here.
  explicit operator bool() const { return json_ != nullptr; }
  bool is_null() const { return get<std::monostate>() != nullptr; }
  bool is_number() const { return get<double>() != nullptr; }
  bool is_text() const { return get<std::string>() != nullptr; }
  bool is_array() const { return get<Json::Array>() != nullptr; }
  bool is_object() const { return get<Json::Object>() != nullptr; }

  bool read(bool& flag) const;
  bool read(std::string& text) const;
  /// Three numbers.
  bool read(Vec3& point) const;
  /// With `\` taken as `/`. It stays relative.
  bool read(std::filesystem::path& path) const;
  /// From `low` to `high`, both included. An integer target takes whole numbers, up to 2^53.
  template <class T>
    requires std::is_arithmetic_v<T> && (!std::same_as<T, bool>)
  bool read(T& number, std::type_identity_t<T> low = std::numeric_limits<T>::lowest(),
            std::type_identity_t<T> high = (std::numeric_limits<T>::max)()) const {
    const std::optional<double> found = number_within(low, high, std::is_integral_v<T>);
    if (found) number = static_cast<T>(*found);
    return found.has_value();
  }
  template <class T, class... Limits>
  bool read(std::optional<T>& target, Limits... limits) const {
    T found{};
    if (!read(found, limits...)) return false;
    target = std::move(found);
    return true;
  }
  /// One of `words` in any letter case, stored as its index.
  template <class Enum>
  bool read_word(Enum& target, std::span<const std::string_view> words) const {
    const std::optional<std::size_t> index = word_index(words);
    if (index) target = static_cast<Enum>(*index);
    return index.has_value();
  }
  /// Afterwards, any key that `read_keys` did not ask for is an error that suggests one it did.
  bool read_object(const std::function<void(JsonObject&)>& read_keys) const;
  /// A list's items.
  std::vector<JsonValue> items(std::size_t most = (std::numeric_limits<std::size_t>::max)()) const;
  /// The members of an object whose keys are the user's own names.
  std::vector<std::pair<std::string_view, JsonValue>> entries() const;

  /// Such as `level.scene.json:12:7: emitters[2].pitch`. It searches the document, so keep it for messages.
  std::string place() const;
  void fail(std::string_view cause) const;
  void warn(std::string_view remark) const;

 private:
  friend class JsonObject;
  friend class JsonReader;
  JsonValue(JsonReader& reader, const Json* json) : reader_(&reader), json_(json) {}

  template <class T>
  const T* get() const {
    return json_ ? std::get_if<T>(&json_->value) : nullptr;
  }
  template <class T>
  const T* expect(std::string_view what) const;
  std::optional<double> number_within(double low, double high, bool whole) const;
  std::optional<double> number_within(float low, float high, bool whole) const;
  std::optional<double> number_within(std::integral auto low, std::integral auto high, bool whole) const {
    return number_within(static_cast<double>(low), static_cast<double>(high), whole);
  }
  std::optional<std::size_t> word_index(std::span<const std::string_view> words) const;

  JsonReader* reader_;
  const Json* json_;
};

/// `LoopStart` for `loop_start`.
std::string pascal_case(std::string_view key);

/// An object with fixed keys. `loop_start` also finds `Loop_Start`, `loopStart` and `LoopStart`.
class JsonObject {
 public:
  JsonValue operator[](std::string_view key);
  /// True if the key is there. It does not count as asking for it.
  bool has(std::string_view key) const;
  /// Like `[]`, and an error if it is missing.
  JsonValue require(std::string_view key);
  /// Reads `format`, refusing one newer than `newest` whatever else the object holds, and allows `$schema`.
  void read_format(int newest, bool required = true);
  /// A fault of the object as a whole. A misspelt key, its likely cause, is reported in its place.
  void fail(std::string cause);

 private:
  friend class JsonValue;
  explicit JsonObject(JsonValue self) : self_(self) {}
  const Json::Object& members() const { return std::get<Json::Object>(self_.json_->value); }
  void finish();

  JsonValue self_;
  std::vector<std::string> asked_;
  std::vector<const Json*> found_;
  std::string fault_;
};

/// Keeps the errors met in a document, so that reading code needs no checks between keys.
class JsonReader {
 public:
  /// `document` must outlive the reader. `source` names it in messages.
  JsonReader(const Json& document, std::string source, std::size_t most_errors = 1)
      : document_(&document), source_(std::move(source)), most_errors_(most_errors) {}
  JsonReader(const JsonReader&) = delete;
  JsonReader& operator=(const JsonReader&) = delete;

  JsonValue root() { return {*this, document_}; }
  /// The first error.
  Status status() const { return errors_.empty() ? Status{} : Error{errors_.front()}; }
  const std::vector<std::string>& errors() const { return errors_; }
  bool takes_errors() const { return errors_.size() < most_errors_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  friend class JsonValue;
  const Json* document_;
  std::string source_;
  std::size_t most_errors_;
  std::vector<std::string> errors_, warnings_;
};

// The engine's names, as files spell them

/// A built-in category in any letter case, or a game's own.
Category category_named(std::string_view name);
/// What to say of a name that the table lacks.
std::string unknown_material_text(std::string_view name, const MaterialTable& table);

// Like `JsonValue::read`, each leaves its target alone if there is nothing to read.

bool read_category(const JsonValue& value, Category& category);
/// 5.1 and 7.1 need no quotes.
bool read_output_mode(const JsonValue& value, OutputMode& mode);

}  // namespace knell
