#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "base/logger.hpp"
#include "sound/file_stream.hpp"

namespace knell {

/// Keeps the rings of an engine's streams full, for as long as something else holds each.
class StreamPump {
 public:
  void add(std::weak_ptr<FileStream> stream);

  /// Fills every ring, however long that takes. For rendering offline.
  void fill(Logger& logger) { pump(FileStream::Effort::all, logger); }
  /// Any number of threads at once. Fills the rings of every file that no other thread is decoding.
  void service(Logger& logger) { pump(FileStream::Effort::unless_busy, logger); }
  /// In an update, where no thread services them: keeps each ring ahead of its track, and spreads the rest of the work
  /// over later updates.
  void top_up(Logger& logger) { pump(FileStream::Effort::a_little, logger); }

 private:
  void pump(FileStream::Effort effort, Logger& logger);
  /// Null if it has gone.
  std::shared_ptr<FileStream> stream_at(std::size_t index);
  /// Forgets those that have gone.
  std::size_t count();

  std::mutex listing_;
  std::vector<std::weak_ptr<FileStream>> streams_;
};

}  // namespace knell
