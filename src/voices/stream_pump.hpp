#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "base/logger.hpp"
#include "sound/file_stream.hpp"

namespace knell {

/// Keeps every playing stream's ring full. Its locks are between the game's thread and a service thread, and the
/// game's side never waits for decoding.
class StreamPump {
 public:
  void add(std::shared_ptr<FileStream> stream);
  void remove(const FileStream* stream);

  /// Any thread. Decodes until no ring has room, or returns at once if another thread is doing so.
  void pump(Logger& logger);

 private:
  std::mutex listing_, pumping_;
  std::vector<std::shared_ptr<FileStream>> streams_, round_;
  std::vector<float> piece_;
};

}  // namespace knell
