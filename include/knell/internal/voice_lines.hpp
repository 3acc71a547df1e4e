#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "knell/engine.hpp"

namespace knell {

/// What a panel shows of one voice.
struct VoiceLines {
  Voice voice{};
  std::string headline{};  ///< Its sound, and why it is no louder.
  std::string details{};   ///< Its category, place, time and parameters; then the stages that change its level.
};

/// Those of the latest `most` voices, in the order that they were played.
std::vector<VoiceLines> voice_lines(const Engine& engine, std::size_t most);

}  // namespace knell
