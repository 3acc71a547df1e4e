#include "sound/stream_pump.hpp"

namespace knell {

void StreamPump::add(std::weak_ptr<FileStream> stream) {
  const std::scoped_lock lock{listing_};
  streams_.push_back(std::move(stream));
}

std::shared_ptr<FileStream> StreamPump::stream_at(std::size_t index) {
  const std::scoped_lock lock{listing_};
  return index < streams_.size() ? streams_[index].lock() : nullptr;
}

std::size_t StreamPump::count() {
  const std::scoped_lock lock{listing_};
  std::erase_if(streams_, [](const auto& stream) { return stream.expired(); });
  return streams_.size();
}

void StreamPump::pump(FileStream::Effort effort, Logger& logger) {
  // A page for each in turn, so that one stream filling up does not starve the others. The bound lets a service thread
  // stop even when decoding cannot keep up; a loop of a few frames takes a round for each pass.
  const int most_rounds = effort == FileStream::Effort::unless_busy ? 1024 : 1 << 20;
  // All have started within twelve updates, which is less than a track will wait.
  int seeks_left = 1 + static_cast<int>(count() / 12);
  bool busy = true;
  for (int round = 0; busy && round < most_rounds; ++round) {
    busy = false;
    for (std::size_t i = 0, listed = count(); i < listed; ++i) {
      const std::shared_ptr<FileStream> stream = stream_at(i);
      if (!stream) continue;
      if (round == 0 && effort == FileStream::Effort::a_little) stream->want_more();
      const Result<bool> worked = stream->pump(effort, seeks_left);
      if (!worked) logger.log(LogLevel::error, worked.error().message);
      busy = busy || (worked && *worked);
    }
  }
}

}  // namespace knell
