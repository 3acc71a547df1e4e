#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace knell::access {

/// Unicode code points in UTF-8.
std::size_t count_characters(std::string_view text);

/// Breaks between words where it can, and never inside a character. Control characters count as spaces.
std::vector<std::string> wrap_lines(std::string_view text, std::size_t line_length);

}  // namespace knell::access
