#pragma once

#include <span>
#include <string>
#include <string_view>

/// Finding what a misspelt name was meant to be.
namespace knell {

/// `loop_start` for `loopStart` or `LoopStart`.
std::string snake_case(std::string_view key);

/// Empty if none is near. A word that is part of another, as "volume" is of "volume_db", counts as two slips away.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known);

}  // namespace knell
