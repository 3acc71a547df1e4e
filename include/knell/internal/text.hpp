#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

namespace knell {

/// Folds ASCII letters only, so that the locale plays no part.
constexpr char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower_case, lower_case);
}

constexpr bool ends_with_ignoring_case(std::string_view text, std::string_view ending) {
  return text.size() >= ending.size() && equal_ignoring_case(text.substr(text.size() - ending.size()), ending);
}

/// With a capital first letter, if that is in ASCII.
inline std::string capitalised(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

/// "roof_tile" gives "Roof tile".
inline std::string name_as_words(std::string_view name) {
  std::string words{name};
  std::ranges::replace(words, '_', ' ');
  return capitalised(std::move(words));
}

inline constexpr std::string_view blank_letters = " \t\r\n\v\f";

/// With none at either end.
constexpr std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blank_letters), text.size()));
  return text.substr(0, text.find_last_not_of(blank_letters) + 1);
}

/// With a space for each control character, so that a user's text can neither start a new line nor steer a terminal.
inline std::string one_line(std::string_view text) {
  std::string line{text};
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
  return line;
}

}  // namespace knell
