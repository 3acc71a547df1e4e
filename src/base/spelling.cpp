#include "knell/internal/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "knell/internal/text.hpp"

namespace knell {
namespace {

constexpr std::size_t longest_compared = 80;  // Bytes.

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

}  // namespace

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

std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known) {
  const std::string typed = snake_case(word.substr(0, longest_compared));
  std::string_view nearest;
  std::size_t least = typed.size() < 4 ? 2 : std::max<std::size_t>(3, typed.size() / 3 + 1);
  for (const std::string_view candidate : known) {
    const std::string meant = snake_case(candidate.substr(0, longest_compared));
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

}  // namespace knell
