#include <fast_float/fast_float.h>
// RapidJSON's empty stack adds to a null pointer, only to compare the sum.
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "json_text.hpp"
#include "knell/data.hpp"
#include "knell/internal/json.hpp"
#include "knell/internal/text.hpp"

namespace knell {
namespace {

constexpr const char* overflow_cause = "the number overflows";

/// `rest` is the text from the fault on.
std::string syntax_cause(rapidjson::ParseErrorCode code, std::string_view rest) {
  using namespace rapidjson;
  if (code == kParseErrorDocumentEmpty) return "it holds only comments";
  if (rest.empty()) return "the text ends before its brackets, quotes or comments are closed";
  if (rest.starts_with("NaN") || rest.starts_with("Infinity") || rest.starts_with("-Infinity"))
    return "not a finite number, which JSON cannot hold";
  std::string unexpected = rest[0] == '"' ? "unexpected text" : "unexpected " + in_quotes(rest.substr(0, 1));
  switch (code) {
    case kParseErrorValueInvalid:
    case kParseErrorObjectMissName:
      if (rest.find_first_of(",:]}") == 0) return unexpected;
      return "expected a value or a key; text needs straight double quotes";
    case kParseErrorObjectMissColon:
      return unexpected + "; expected a colon";
    case kParseErrorObjectMissCommaOrCurlyBracket:
      return unexpected + "; expected a comma or }";
    case kParseErrorArrayMissCommaOrSquareBracket:
      return unexpected + "; expected a comma or ]";
    case kParseErrorDocumentRootNotSingular:
      return unexpected + " after the end";
    case kParseErrorStringEscapeInvalid:
    case kParseErrorStringUnicodeEscapeInvalidHex:
    case kParseErrorStringUnicodeSurrogateInvalid:
    case kParseErrorStringInvalidEncoding:
      if (rest[0] == '\\') return R"(a stray backslash; in a path write / or \\)";
      if (static_cast<unsigned char>(rest[0]) < ' ')
        return R"(a line end or tab within quotes; close them, or write \n or \t)";
      return "this text is not UTF-8; save the file as UTF-8";
    case kParseErrorNumberTooBig:
      return overflow_cause;
    case kParseErrorNumberMissFraction:
    case kParseErrorNumberMissExponent:
      return "the number lacks a digit here";
    default:
      return "a stray slash; a comment starts with // or /*";
  }
}

/// Takes RapidJSON's events, and builds a `Json` whose values know where they stood.
class JsonBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonBuilder> {
 public:
  JsonBuilder(std::string_view text, std::string_view source, std::vector<JsonComment>* comments, Json& document)
      : text_(text), source_(source), comments_(comments), document_(document) {}

  Status parse() {
    using namespace rapidjson;
    const ParseResult parsed = Reader{}.Parse < kParseValidateEncodingFlag | kParseCommentsFlag |
                               kParseTrailingCommasFlag | kParseNumbersAsStringsFlag > (stream_, *this);
    if (parsed.Code() == kParseErrorTermination) return status_;
    find_token(parsed.IsError() ? parsed.Offset() : text_.size());
    place_comments();
    // A bad word is shown from its start, and anything else where it goes wrong.
    if (parsed.IsError() && parsed.Code() != kParseErrorValueInvalid) move_to(parsed.Offset());
    if (parsed.IsError()) fail_here(syntax_cause(parsed.Code(), text_.substr(at_)));
    return status_;
  }

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON's names.
  bool Null() { return add({}); }
  bool Bool(bool flag) { return add(flag); }
  bool String(const char* text, rapidjson::SizeType size, bool) { return add(std::string_view{text, size}); }
  bool StartArray() { return open(Json::Array{}); }
  bool StartObject() { return open(Json::Object{}); }
  bool EndArray(rapidjson::SizeType) { return close(); }
  bool EndObject(rapidjson::SizeType) {
    refuse_repeated_key();
    return close();
  }

  bool RawNumber(const char* text, rapidjson::SizeType size, bool) {
    double number = 0;
    fast_float::from_chars(text, text + size, number);
    return add(number) && (std::isfinite(number) || fail_here(overflow_cause));
  }

  bool Key(const char* name, rapidjson::SizeType size, bool) {
    next_token();
    open_.back()->add({name, size}, {});
    begin_value(std::get<Json::Object>(open_.back()->value).back().value);
    return true;
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  void move_to(std::size_t offset) {
    for (; at_ < std::min(offset, text_.size()); ++at_) {
      const bool is_tail = (static_cast<unsigned char>(text_[at_]) & 0xC0U) == 0x80U;  // Of a UTF-8 character.
      line_ += text_[at_] == '\n' ? 1 : 0;
      column_ = text_[at_] == '\n' ? 1 : column_ + (is_tail ? 0 : 1);
    }
  }

  /// Crosses what the parser passed over after the last token, no farther than `limit`, and takes the comments there.
  /// One beside the last value belongs to it; the others wait for the next.
  void find_token(std::size_t limit) {
    move_to(token_end_);
    const std::uint32_t last_line = token_end_ > 0 ? line_ : 0;
    for (;;) {
      move_to(std::min(text_.find_first_not_of(" \t\r\n,:", at_), limit));
      const std::string_view rest = text_.substr(0, limit).substr(std::min(at_, limit));
      if (!rest.starts_with('/')) return;
      const std::size_t size =
          rest.starts_with("//") ? rest.find_first_of("\r\n") : std::min(rest.find("*/", 2), rest.size()) + 2;
      if (comments_) comments_->push_back({.text = std::string{rest.substr(0, size)}, .beside = line_ == last_line});
      if (line_ == last_line) place_comments();
      move_to(at_ + std::min(size, rest.size()));
    }
  }

  void next_token() {
    find_token(stream_.Tell());
    token_end_ = std::max(stream_.Tell(), at_ + 1);  // After a trailing comma, a bracket is told before it is taken.
  }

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
    slot.line = line_;
    slot.column = column_;
    latest_ = &slot;
    place_comments();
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

  /// The parse goes on, for what can be salvaged.
  void refuse_repeated_key() {
    std::vector<const JsonMember*> sorted;
    for (const JsonMember& member : std::get<Json::Object>(open_.back()->value)) sorted.push_back(&member);
    const auto key_of = [](const JsonMember* member) -> std::string_view { return member->key; };
    std::ranges::sort(sorted, {}, key_of);
    const auto pair = std::ranges::adjacent_find(sorted, {}, key_of);
    if (pair == sorted.end()) return;
    const JsonMember& second = *std::max(pair[0], pair[1]);
    fail(full_place(source_, second.value.line, second.value.column, ""), in_quotes(second.key) + " is given twice");
  }

  bool fail_here(const std::string& cause) { return fail(full_place(source_, line_, column_, ""), cause); }

  bool fail(const std::string& place, const std::string& cause) {
    if (status_) status_ = Error{place + ": " + cause};
    return false;
  }

  std::string_view text_, source_;
  rapidjson::MemoryStream stream_{text_.data(), text_.size()};
  std::size_t at_ = 0, token_end_ = 0;
  std::uint32_t line_ = 1, column_ = 1;
  std::vector<JsonComment>* comments_;
  std::size_t placed_ = comments_ ? comments_->size() : 0;
  Json& document_;
  std::vector<Json*> open_;  // A container does not move while it is open, since only the innermost one grows.
  Json* latest_ = nullptr;
  std::size_t count_ = 0;
  Status status_;
};

}  // namespace

Result<Json> parse_json(std::string_view text, std::string_view source, std::vector<JsonComment>* comments,
                        Json* salvaged) {
  const auto refusal = [&](const std::string& cause) { return Error{full_place(source, 0, 0, cause)}; };
  if (text.size() > max_json_bytes) return refusal("larger than " + std::to_string(max_json_bytes >> 20U) + " MiB");
  if (text.find('\0') != std::string_view::npos) return refusal("not UTF-8 text; if it is UTF-16, save it as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (without_blanks(text).empty()) return refusal("it is empty");
  std::string plain{text};  // RapidJSON does not end a comment at a lone carriage return.
  for (std::size_t at = 0; (at = plain.find('\r', at)) != std::string::npos; ++at)
    if (plain[at + 1] != '\n') plain[at] = '\n';
  Json document;
  const Status parsed = JsonBuilder{plain, source, comments, document}.parse();
  if (parsed) return document;
  if (salvaged != nullptr) *salvaged = std::move(document);
  return parsed.error();
}

Result<Json> load_json(const std::filesystem::path& file, std::vector<JsonComment>* comments) {
  const Result<std::string> text = read_file(file, max_json_bytes);
  if (!text) return text.error();
  return parse_json(*text, to_utf8(file), comments);
}

double as_written(float number) {
  std::array<char, 32> digits{};
  double wide = 0;
  fast_float::from_chars(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr, wide);
  return wide;
}

std::string json_string(std::string_view text) {
  rapidjson::StringBuffer valid, quoted;
  while (!text.empty()) {
    rapidjson::MemoryStream letter{text.data(), text.size()};
    unsigned code = 0;
    const bool is_valid = rapidjson::UTF8<>::Decode(letter, &code);
    rapidjson::UTF8<>::Encode(valid, is_valid ? code : 0xFFFD);
    text.remove_prefix(is_valid ? letter.Tell() : 1);
  }
  rapidjson::Writer<rapidjson::StringBuffer>{quoted}.String(valid.GetString(),
                                                            static_cast<rapidjson::SizeType>(valid.GetSize()));
  return quoted.GetString();
}

}  // namespace knell
