#include "base/logger.hpp"

#include <cstdio>

namespace knell {

void Logger::log(LogLevel level, std::string_view message) {
  const std::scoped_lock lock{logging_};
  if (callback_)
    callback_(level, message);
  else
    std::fprintf(stderr, "knell: %.*s\n", static_cast<int>(message.size()), message.data());
}

}  // namespace knell
