#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "knell/result.hpp"

/// Finds the list of values in pasted code, whatever language is around it.
namespace knell {

struct PastedText {
  std::string code;     ///< Without comments, and with typographic characters made plain.
  std::string comment;  ///< The one that most likely names the sound.
};
PastedText split_off_comments(std::string_view text);

/// The text of each slot, trimmed. They point into `code`.
Result<std::vector<std::string_view>> find_slots(std::string_view code);

std::string_view without_blanks(std::string_view text);

}  // namespace knell
