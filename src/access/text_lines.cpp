#include "access/text_lines.hpp"

#include <algorithm>

namespace knell::access {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80U; }
bool parts_words(char byte) { return static_cast<unsigned char>(byte) <= ' '; }

std::string_view first_characters(std::string_view text, std::size_t count) {
  const auto end = std::ranges::find_if(text, [&](char byte) { return starts_character(byte) && count-- == 0; });
  return {text.begin(), end};
}

}  // namespace

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::vector<std::string> wrap_lines(std::string_view text, std::size_t line_length) {
  std::vector<std::string> lines;
  while (true) {
    text = {std::ranges::find_if_not(text, parts_words), text.end()};
    if (text.empty()) return lines;
    std::string_view word = first_characters(text, line_length);
    word = {word.begin(), std::ranges::find_if(word, parts_words)};
    text.remove_prefix(word.size());
    if (!lines.empty() && count_characters(lines.back()) + count_characters(word) < line_length) {
      lines.back().append(" ").append(word);
    } else {
      lines.emplace_back(word);
    }
  }
}

}  // namespace knell::access
