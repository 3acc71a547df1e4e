#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace knell {

enum class LogLevel : std::uint8_t { info, warning, error };

/// Receives one line at a time, never on the audio thread and never from two threads at once.
using LogCallback = std::function<void(LogLevel level, std::string_view message)>;

}  // namespace knell
