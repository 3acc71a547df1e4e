#include "sound/sound_data.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace knell {

const Result<SoundContent>& LazyContent::get() {
  if (!ready_.load(std::memory_order_acquire)) {
    const std::scoped_lock lock{making_};
    if (!content_) content_ = std::exchange(make_, nullptr)();
    ready_.store(true, std::memory_order_release);
  }
  return *content_;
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
  const LoopRange loop{frame(settings.loop_start, own.start), frame(settings.loop_end, own.end)};
  if (loop.start < loop.end) return loop;
  return loop.start < whole.end ? LoopRange{loop.start, whole.end} : whole;
}

Status check_sound_format(int rate, int channels) {
  if (rate < min_sound_rate || rate > max_sound_rate)
    return Error{"a rate of " + std::to_string(rate) + " Hz is outside the limits of " +
                 std::to_string(min_sound_rate) + " to " + std::to_string(max_sound_rate)};
  if (channels < 1 || channels > max_sound_channels)
    return Error{std::to_string(channels) + " channels is outside the limits of 1 to " +
                 std::to_string(max_sound_channels)};
  return {};
}

}  // namespace knell
