#include "voices/stream_pump.hpp"

namespace knell {

void StreamPump::add(std::shared_ptr<FileStream> stream) {
  const std::scoped_lock lock{listing_};
  streams_.push_back(std::move(stream));
}

void StreamPump::remove(const FileStream* stream) {
  const std::scoped_lock lock{listing_};
  std::erase_if(streams_, [&](const auto& listed) { return listed.get() == stream; });
}

void StreamPump::pump(Logger& logger) {
  const std::unique_lock pumping{pumping_, std::try_to_lock};
  if (!pumping) return;
  // A piece for each in turn, so that one stream filling up does not starve the others. The bound lets a service
  // thread stop even when decoding cannot keep up.
  constexpr int most_rounds = 1024;
  bool busy = true;
  for (int round = 0; busy && round < most_rounds; ++round) {
    {
      const std::scoped_lock lock{listing_};
      round_.assign(streams_.begin(), streams_.end());
    }
    busy = false;
    for (const auto& stream : round_) {
      const Result<bool> worked = stream->pump(piece_);
      if (!worked) logger.log(LogLevel::error, worked.error().message);
      busy = busy || (worked && *worked);
    }
  }
  round_.clear();
}

}  // namespace knell
