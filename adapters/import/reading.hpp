#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "knell/internal/json.hpp"
#include "knell/internal/text.hpp"
#include "knell/result.hpp"

/// What the readers of levels and animations share. They throw an `Error` that does not name the file.
namespace knell::importing {

[[noreturn]] inline void refuse(std::string_view cause) { throw Error{one_line(cause)}; }

/// For a fault at offset `at` of a text file.
[[noreturn]] inline void refuse_line(std::string_view text, std::size_t at, const std::string& cause) {
  const auto line = std::ranges::count(text.substr(0, at), text.find('\n') == std::string_view::npos ? '\r' : '\n');
  refuse("line " + std::to_string(line + 1) + ": " + cause);
}

inline std::string_view without_byte_order_mark(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) refuse("it is in UTF-16; save it as UTF-8");
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

/// None unless all of the word is one finite number. Some tools write their locale's decimal comma.
template <class Number>
std::optional<Number> number_in(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  for (const char point : {'.', ','}) {
    Number number = 0;
    const fast_float::parse_options options{fast_float::chars_format::general, point};
    const auto [end, error] = fast_float::from_chars_advanced(word.data(), word.data() + word.size(), number, options);
    if (error == std::errc{} && end == word.data() + word.size() && std::isfinite(number)) return number;
  }
  return std::nullopt;
}

}  // namespace knell::importing
