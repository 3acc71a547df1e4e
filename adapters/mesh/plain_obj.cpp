#include "plain_obj.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <utility>

#include "knell/text.hpp"

namespace knell {
namespace {

/// Assimp's time to cut a face into triangles grows with the square of this.
constexpr int most_corners_a_face = 4096;

bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

class ObjRewriter {
 public:
  explicit ObjRewriter(std::string_view text) : text_(text) { plain_.reserve(text.size()); }

  Result<std::string> rewrite() && {
    while (at_ < text_.size()) {
      if (const Status status = take_statement(); !status) {
        const auto line =
            std::ranges::count(text_.substr(0, at_), text_.find('\n') == std::string_view::npos ? '\r' : '\n');
        return Error{"line " + std::to_string(line + 1) + ": " + status.error().message};
      }
      rest_of_line();
      ++at_;
    }
    if (!has_face_) return Error{"it holds no triangles"};
    return std::move(plain_);
  }

 private:
  /// Also passes a backslash that carries the statement on to the next line.
  void skip_blanks() {
    for (;; ++at_) {
      const std::string_view rest = text_.substr(at_);
      if (rest.starts_with("\\\r\n")) {
        at_ += 2;
      } else if (rest.starts_with("\\\n") || rest.starts_with("\\\r")) {
        ++at_;
      } else if (!rest.starts_with(' ') && !rest.starts_with('\t')) {
        return;
      }
    }
  }

  template <class IsEnd>
  std::string_view take_until(IsEnd is_end) {
    const std::size_t start = at_;
    while (at_ < text_.size() && !is_end(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }
  std::string_view rest_of_line() { return take_until(is_line_end); }
  /// Empty at the statement's end.
  std::string_view next_word() {
    skip_blanks();
    return take_until([](char c) { return c == ' ' || c == '\t' || c == '#' || c == '\\' || is_line_end(c); });
  }

  Status take_statement() {
    const std::string_view keyword = next_word();
    if (equal_ignoring_case(keyword, "v")) return take_vertex();
    if (equal_ignoring_case(keyword, "f")) return take_face();
    if (equal_ignoring_case(keyword, "usemtl")) {
      const std::string_view name = rest_of_line();
      plain_.append("usemtl ").append(name).append(" \n");
    }
    return {};
  }

  Status take_vertex() {
    plain_ += 'v';
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view number = next_word();
      const bool is_number = std::ranges::any_of(number, is_digit) &&
                             number.find_first_not_of("0123456789.-+eE,") == std::string_view::npos;
      if (!is_number) return Error{"a vertex needs three finite numbers"};
      plain_.append(is_digit(number[0]) || number[0] == '-' || number[0] == '+' ? " " : " 0").append(number);
    }
    plain_ += '\n';
    ++vertices_;
    return {};
  }

  Status take_face() {
    const std::size_t start = plain_.size();
    plain_ += 'f';
    int corners = 0;
    for (std::string_view word = next_word(); !word.empty(); word = next_word()) {
      std::int32_t index = 0;
      std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), word.data() + word.size(), index);
      if (index == 0 || index < -vertices_)
        return Error{"a face has no vertex \"" + std::string{word.substr(0, 20)} + '"'};
      if (corners == most_corners_a_face) return Error{"a face has over " + std::to_string(corners) + " corners"};
      plain_.append(" ").append(std::to_string(index));
      ++corners;
    }
    if (corners < 3 && at_ == text_.size()) return Error{"the file is cut short"};
    // Some tools save a loose edge as a face.
    if (corners < 3) plain_.resize(start);
    plain_ += '\n';
    has_face_ = has_face_ || corners >= 3;
    return {};
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::string plain_ = "o level\nusemtl DefaultMaterial\n";  ///< Or the first faces would take the next material.
  std::int64_t vertices_ = 0;
  bool has_face_ = false;
};

}  // namespace

Result<std::string> plain_obj(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return Error{"it is in UTF-16; save it as UTF-8"};
  return ObjRewriter{text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)}.rewrite();
}

}  // namespace knell
