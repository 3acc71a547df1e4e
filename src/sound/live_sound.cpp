#include "knell/live_sound.hpp"

#include <algorithm>
#include <cmath>

#include "sound/sound_data.hpp"

namespace knell {

struct LiveSound::Writer {
  std::shared_ptr<LiveFeed> feed;
  std::mutex pushing;  // Between the game's threads only; the audio thread just reads the ring.

  ~Writer() { feed->ring.finish(); }
  std::int64_t waiting() const { return std::max<std::int64_t>(0, feed->ring.written() - feed->ring.reading_at()); }
};

LiveSound::LiveSound(LiveSettings live, SoundSettings settings) {
  Status valid = check_sound_format(live.rate, live.channels);
  if (valid && !(live.latency >= 0 && live.latency < live.capacity && live.capacity <= 600))
    valid = Error{"a live sound needs 0 <= latency < capacity <= 600 seconds"};
  if (!valid) {
    sound_ = Sound::failed(valid.error(), std::move(settings));
    return;
  }
  writer_ = std::make_shared<Writer>();
  writer_->feed =
      std::make_shared<LiveFeed>(live, static_cast<std::size_t>(std::ceil(double{live.capacity} * live.rate)));
  settings.max_copies = 1;
  SoundContent content{.format = {live.channels, live.rate}, .live = writer_->feed};
  sound_ = SoundAccess::make({std::move(settings), std::make_shared<LazyContent>(std::move(content))});
}

std::size_t LiveSound::push(std::span<const float> interleaved) {
  if (!writer_) return 0;
  const std::scoped_lock lock{writer_->pushing};
  LiveFeed& feed = *writer_->feed;
  if (feed.ring.end() != FrameRing::endless) return 0;
  const auto room = static_cast<std::int64_t>(double{feed.settings.capacity} * feed.settings.rate) - writer_->waiting();
  const std::size_t frames =
      std::min(interleaved.size() / feed.settings.channels, static_cast<std::size_t>(std::max<std::int64_t>(room, 0)));
  feed.ring.write(interleaved.first(frames * feed.settings.channels));
  return frames;
}

double LiveSound::buffered() const {
  return writer_ ? static_cast<double>(writer_->waiting()) / writer_->feed->settings.rate : 0;
}

void LiveSound::finish() {
  if (!writer_) return;
  const std::scoped_lock lock{writer_->pushing};
  writer_->feed->ring.finish();
}

}  // namespace knell
