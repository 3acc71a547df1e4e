#include "json_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <vector>

#include "knell/internal/json.hpp"
#include "knell/text.hpp"

namespace knell {
namespace {

constexpr std::size_t longest_quote = 80;  // Bytes.

/// The fewest letters to add, drop, change or swap (optimal string alignment).
std::size_t typing_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1), last(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

/// Empty if none is near. A word that is part of another, as "volume" is of "volume_db", counts as two slips away.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known) {
  const std::string typed = snake_case(word.substr(0, longest_quote));
  std::string_view nearest;
  std::size_t least = typed.size() < 4 ? 2 : std::max<std::size_t>(3, typed.size() / 3 + 1);
  for (const std::string_view candidate : known) {
    const std::string meant = snake_case(candidate.substr(0, longest_quote));
    std::size_t slips = typing_distance(typed, meant);
    const bool is_part = meant.find(typed) != std::string::npos || typed.find(meant) != std::string::npos;
    if (is_part && std::min(typed.size(), meant.size()) >= 3)
      slips = std::min<std::size_t>(slips, typed.size() < 4 ? 1 : 2);
    if (slips < least) {
      least = slips;
      nearest = candidate;
    }
  }
  return nearest;
}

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

std::string snake_case(std::string_view key) {
  std::string snake;
  char last = 0;
  for (const char letter : key) {
    if (letter != lower_case(letter) && last >= 'a' && last <= 'z') snake += '_';
    snake += lower_case(letter);
    last = letter;
  }
  return snake;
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
