#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "knell/internal/json.hpp"

namespace knell {

/// Follows a parser through a text, token by token, for what the parser does not tell: lines, columns and comments.
/// It checks nothing, and reaches the end of any text.
class JsonCursor {
 public:
  explicit JsonCursor(std::string_view text) : text_(text) {}

  std::uint32_t line() const { return line_; }
  std::uint32_t column() const { return column_; }
  std::string_view rest() const { return text_.substr(at_); }
  /// The offset of the last comma between the last token and this one.
  std::optional<std::size_t> comma() const { return comma_; }

  /// Moves from the token it is on to the next. The comments between go to `comments`, unless that is null.
  void next_token(std::vector<JsonComment>* comments) {
    if (started_) advance(token_size());
    const std::uint32_t last_line = started_ ? line_ : 0;
    started_ = true;
    comma_.reset();
    for (skip_blanks(); rest().starts_with("//") || rest().starts_with("/*"); skip_blanks()) {
      const std::string_view comment = rest().substr(0, comment_size());
      if (comments) comments->push_back({.text = std::string{comment}, .beside = line_ == last_line});
      advance(comment.size());
    }
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == ',' || c == ':'; }
  static bool is_bracket(char c) { return c == '{' || c == '}' || c == '[' || c == ']'; }
  static bool ends_word(char c) { return is_blank(c) || is_bracket(c) || c == '/' || c == '"'; }

  std::size_t token_size() const {
    const std::string_view token = rest();
    if (token.empty() || is_bracket(token[0])) return 1;
    if (token[0] != '"') return std::find_if(token.begin() + 1, token.end(), ends_word) - token.begin();
    std::size_t end = 1;
    while (end < token.size() && token[end] != '"') end += token[end] == '\\' ? 2 : 1;
    return end + 1;
  }

  std::size_t comment_size() const {
    if (rest().starts_with("//")) return rest().find_first_of("\r\n");
    return std::min(rest().find("*/", 2), rest().size()) + 2;
  }

  void skip_blanks() {
    std::size_t end = at_;
    for (; end < text_.size() && is_blank(text_[end]); ++end)
      if (text_[end] == ',') comma_ = end;
    advance(end - at_);
  }

  void advance(std::size_t bytes) {
    for (const char letter : rest().substr(0, bytes)) {
      ++at_;
      if (letter == '\n' || (letter == '\r' && !rest().starts_with('\n'))) {
        ++line_;
        column_ = 1;
      } else if ((static_cast<unsigned char>(letter) & 0xC0U) != 0x80U) {  // Not the tail of a UTF-8 character.
        ++column_;
      }
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::uint32_t line_ = 1, column_ = 1;
  std::optional<std::size_t> comma_;
  bool started_ = false;
};

}  // namespace knell
