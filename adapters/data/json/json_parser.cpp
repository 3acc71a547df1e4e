// The one file that includes nlohmann's header, which is slow to compile.
#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "json_cursor.hpp"
#include "json_text.hpp"
#include "knell/data.hpp"
#include "knell/internal/json.hpp"

namespace knell {
namespace {

/// nlohmann's message without its code, its own count of lines, and its echo of the input, which may be long.
std::string syntax_cause(std::string_view message) {
  const std::size_t dash = message.find(" - ");
  message.remove_prefix(dash == std::string_view::npos ? message.find("] ") + 2 : dash + 3);
  message = message.substr(0, std::min<std::size_t>(message.find("; last read"), 120));
  if (message.starts_with("invalid literal")) return "expected a value or a key; text needs straight double quotes";
  if (message.find("UTF-8") != std::string_view::npos) return "this text is not UTF-8; save the file as UTF-8";
  if (message.find("backslash") != std::string_view::npos || message.find("'\\u'") != std::string_view::npos)
    return R"(a stray backslash; in a path write / or \\)";
  return std::string{message};
}

/// Blanks the comma after a last item, which people leave behind and nlohmann refuses.
std::string without_trailing_commas(std::string_view text) {
  std::string plain{text};
  JsonCursor cursor{text};
  char last = '[';
  for (cursor.next_token(nullptr); !cursor.rest().empty(); cursor.next_token(nullptr)) {
    const char token = cursor.rest().front();
    const std::optional<std::size_t> comma = cursor.comma();
    if (comma && (token == ']' || token == '}') && last != '[' && last != '{') plain[*comma] = ' ';
    last = token;
  }
  return plain;
}

/// Takes nlohmann's SAX events and builds a `Json` whose values know where they stood.
class JsonBuilder {
 public:
  JsonBuilder(std::string_view text, std::string_view source, std::vector<JsonComment>* comments)
      : cursor_(text), source_(source), comments_(comments) {}

  bool null() { return add({}); }
  bool boolean(bool flag) { return add(flag); }
  bool number_integer(std::int64_t number) { return add(number); }
  bool number_unsigned(std::uint64_t number) { return add(number); }
  bool number_float(double number, const std::string&) { return add(number); }
  bool string(std::string& text) { return add(text); }
  bool binary(nlohmann::json::binary_t&) { return false; }
  bool start_array(std::size_t) { return open(Json::Array{}); }
  bool start_object(std::size_t) { return open(Json::Object{}); }
  bool end_array() { return close(); }
  bool end_object() { return refuse_repeated_key() && close(); }

  bool key(std::string& name) {
    next_token();
    open_.back()->add(name, {});
    begin_value(std::get<Json::Object>(open_.back()->value).back().value);
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const nlohmann::json::exception& error) {
    next_token();
    if (cursor_.rest().empty() && !open_.empty()) return fail_here("the text ends before its brackets are closed");
    if (std::ranges::any_of(std::array{"NaN", "Infinity", "-Infinity"},
                            [&](auto word) { return cursor_.rest().starts_with(word); }))
      return fail_here("not a finite number, which JSON cannot hold");
    return fail_here(syntax_cause(error.what()));
  }

  Result<Json> finish() {
    if (!status_) return status_.error();
    next_token();
    place_comments();
    return std::move(document_);
  }

 private:
  bool add(Json item) {
    if (++count_ > max_json_values) return fail_here("more than " + std::to_string(max_json_values) + " values");
    next_token();
    if (open_.empty()) {
      begin_value(document_);
    } else if (auto* items = std::get_if<Json::Array>(&open_.back()->value)) {
      begin_value(items->emplace_back());
    }
    latest_->value = std::move(item.value);
    return true;
  }

  bool open(Json container) {
    if (!add(std::move(container))) return false;
    if (open_.size() == max_json_depth)
      return fail_here("nested more than " + std::to_string(max_json_depth) + " deep");
    open_.push_back(latest_);
    return true;
  }

  bool close() {
    next_token();
    open_.pop_back();
    place_comments();
    return true;
  }

  void begin_value(Json& slot) {
    slot.line = cursor_.line();
    slot.column = cursor_.column();
    latest_ = &slot;
    place_comments();
  }

  /// A comment beside the last value belongs to that one; the others wait for the next.
  void next_token() {
    cursor_.next_token(comments_);
    for (; comments_ && placed_ < comments_->size() && (*comments_)[placed_].beside; ++placed_)
      (*comments_)[placed_].place = current_place();
  }

  void place_comments() {
    for (; comments_ && placed_ < comments_->size(); ++placed_) (*comments_)[placed_].place = current_place();
  }

  std::string current_place() const {
    std::string place;
    for (const Json* container : open_) {
      if (const auto* items = std::get_if<Json::Array>(&container->value); items && !items->empty())
        place = item_place(place, items->size() - 1);
      if (const auto* members = std::get_if<Json::Object>(&container->value); members && !members->empty())
        place = member_place(place, members->back().key);
    }
    return place;
  }

  bool refuse_repeated_key() {
    std::vector<const JsonMember*> sorted;
    for (const JsonMember& member : std::get<Json::Object>(open_.back()->value)) sorted.push_back(&member);
    const auto key_of = [](const JsonMember* member) -> std::string_view { return member->key; };
    std::ranges::sort(sorted, {}, key_of);
    const auto pair = std::ranges::adjacent_find(sorted, {}, key_of);
    if (pair == sorted.end()) return true;
    const JsonMember& second = *std::max(pair[0], pair[1]);
    return fail(full_place(source_, second.value.line, second.value.column, ""),
                in_quotes(second.key) + " is given twice");
  }

  bool fail_here(const std::string& cause) {
    return fail(full_place(source_, cursor_.line(), cursor_.column(), ""), cause);
  }

  bool fail(const std::string& place, const std::string& cause) {
    status_ = Error{place + ": " + cause};
    return false;
  }

  JsonCursor cursor_;
  std::string_view source_;
  std::vector<JsonComment>* comments_;
  std::size_t placed_ = comments_ ? comments_->size() : 0;
  Json document_;
  std::vector<Json*> open_;  // A container does not move while it is open, since only the innermost one grows.
  Json* latest_ = nullptr;
  std::size_t count_ = 0;
  Status status_;
};

}  // namespace

Result<Json> parse_json(std::string_view text, std::string_view source, std::vector<JsonComment>* comments) {
  const auto refusal = [&](const std::string& cause) { return Error{full_place(source, 0, 0, cause)}; };
  if (text.size() > max_json_bytes) return refusal("larger than " + std::to_string(max_json_bytes >> 20U) + " MiB");
  if (text.find('\0') != std::string_view::npos) return refusal("not UTF-8 text; if it is UTF-16, save it as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) return refusal("it is empty");
  JsonBuilder builder{text, source, comments};
  nlohmann::json::sax_parse(without_trailing_commas(text), &builder, nlohmann::json::input_format_t::json,
                            /*strict=*/true,
                            /*ignore_comments=*/true);
  return builder.finish();
}

Result<Json> load_json(const std::filesystem::path& file, std::vector<JsonComment>* comments) {
  const Result<std::string> text = read_file(file, max_json_bytes);
  if (!text) return text.error();
  return parse_json(*text, to_utf8(file), comments);
}

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace knell
