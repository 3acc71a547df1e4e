#include "base/name_words.hpp"

#include "knell/internal/text.hpp"

namespace knell {

std::vector<std::string> name_words(std::string_view name) {
  const auto is_small = [&](std::size_t at) { return at < name.size() && name[at] >= 'a' && name[at] <= 'z'; };
  const auto is_capital = [&](std::size_t at) { return at < name.size() && name[at] >= 'A' && name[at] <= 'Z'; };
  std::vector<std::string> words;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (!is_small(at) && !is_capital(at)) continue;
    const bool follows_letter = at > 0 && (is_small(at - 1) || is_capital(at - 1));
    // A capital starts a word after a small letter (oakPlank) or before one (LFoot).
    if (!follows_letter || (is_capital(at) && (is_small(at - 1) || is_small(at + 1)))) words.emplace_back();
    words.back() += lower_case(name[at]);
  }
  return words;
}

}  // namespace knell
