#include "sound/sound_data.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace knell {

const MadeSource& LazyContent::get() {
  if (!is_made()) {
    const std::scoped_lock lock{making_};
    make();
  }
  return *content_;
}

bool LazyContent::make_unless_busy() {
  if (is_made()) return true;
  const std::unique_lock lock{making_, std::try_to_lock};
  if (lock) make();
  return lock.owns_lock();
}

void LazyContent::make() {
  if (!content_) content_ = std::exchange(make_, nullptr)();
  ready_.store(true, std::memory_order_release);
}

bool SoundDefinition::is_made() const {
  return (!content || content->is_made()) && std::ranges::all_of(parts, &SoundDefinition::is_made);
}

Status SoundDefinition::load() const {
  Status status;
  // Every part is loaded even after a bad one, so that the good ones still play without a wait.
  for (const auto& part : parts)
    if (Status loaded = part->load(); !loaded && status) status = std::move(loaded);
  if (content && !content->get()) status = content->get().error();
  return status ? status : named(status.error());
}

Error SoundDefinition::named(const Error& error) const {
  // A file's error starts with its path, which already says which sound it is.
  const std::size_t colon = error.message.find(": ");
  const bool says_name = colon != std::string::npos && error.message.find(settings.name) < colon;
  return settings.name.empty() || says_name ? error : Error{settings.name + ": " + error.message};
}

LoopRange SoundDefinition::loop_in(const AudioFormat& format) const {
  const LoopRange whole{0, format.frames};
  const LoopRange own = format.loop.value_or(whole);
  const auto frame = [&](std::optional<double> seconds, std::int64_t otherwise) {
    const double at = seconds && std::isfinite(*seconds) ? *seconds * format.rate : static_cast<double>(otherwise);
    return static_cast<std::int64_t>(std::llround(std::clamp(at, 0.0, static_cast<double>(format.frames))));
  };
  const LoopRange loop{frame(settings.loop_start, own.start), frame(settings.loop_end, own.end), own.ping_pong};
  if (loop.start < loop.end) return loop;
  return loop.start < whole.end ? LoopRange{loop.start, whole.end, own.ping_pong} : whole;
}

}  // namespace knell
