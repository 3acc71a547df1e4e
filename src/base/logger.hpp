#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string_view>

#include "knell/log.hpp"

namespace knell {

/// Passes lines to a game's callback, or to standard error, one at a time from any thread.
class Logger {
 public:
  /// Warnings that could otherwise come every frame.
  enum class Once : std::uint8_t {
    not_finite,
    no_update,
    no_parameter,
    no_emitter,
    no_category,
    no_spatializer,
    no_listener
  };

  explicit Logger(LogCallback callback) : callback_(std::move(callback)) {}

  void log(LogLevel level, std::string_view message);
  /// True the first time only.
  bool first_time(Once which) {
    const unsigned bit = 1U << static_cast<unsigned>(which);
    return (said_.fetch_or(bit) & bit) == 0;
  }

 private:
  LogCallback callback_;
  std::recursive_mutex logging_;  // A callback may itself call the engine.
  std::atomic<unsigned> said_{0};
};

}  // namespace knell
