#include "json_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "knell/internal/json.hpp"
#include "knell/internal/spelling.hpp"
#include "knell/internal/text.hpp"

namespace knell {
namespace {

constexpr std::size_t longest_quote = 80;  // Bytes.

}  // namespace

std::string json_number(double number) {
  if (!std::isfinite(number)) return "null";
  const bool is_plain = std::abs(number) >= 1e-6 && std::abs(number) < 1e16;
  std::array<char, 40> digits{};
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::general;
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, format).ptr};
}

std::string member_place(std::string_view parent, std::string_view key) {
  const bool is_plain = !key.empty() && key.size() <= longest_quote && std::ranges::none_of(key, [](char letter) {
    return static_cast<unsigned char>(letter) <= ' ' || letter == '.' || letter == '[';
  });
  return std::string{parent}.append(parent.empty() ? "" : ".").append(is_plain ? std::string{key} : in_quotes(key));
}

std::string item_place(std::string_view parent, std::size_t index) {
  return std::string{parent}.append("[").append(std::to_string(index)).append("]");
}

std::string full_place(std::string_view source, std::uint32_t line, std::uint32_t column, std::string_view place) {
  std::string text{source};
  if (line != 0)
    text.append(text.empty() ? "" : ":").append(std::to_string(line)).append(":").append(std::to_string(column));
  if (!place.empty()) text.append(text.empty() ? "" : ": ").append(place);
  return text;
}

std::string pascal_case(std::string_view key) {
  std::string pascal;
  char last = '_';
  for (const char letter : key) {
    const bool is_raised = last == '_' && letter >= 'a' && letter <= 'z';
    if (letter != '_') pascal += is_raised ? static_cast<char>(letter - 'a' + 'A') : letter;
    last = letter;
  }
  return pascal;
}

std::string in_quotes(std::string_view text) {
  return json_string(text.substr(0, longest_quote)).append(text.size() > longest_quote ? "..." : "");
}

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
  if (const std::string_view nearest = nearest_word(word, known); !nearest.empty())
    return "; did you mean " + in_quotes(nearest) + "?";
  if (known.size() > 16) return {};
  std::string list;
  for (const std::string_view& each : known) {
    list += list.empty() ? "; expected " : &each == &known.back() ? " or " : ", ";
    list += in_quotes(each);
  }
  return list;
}

}  // namespace knell
