// The engine's output: modes, taps and rendering.

#include <algorithm>

#include "engine/engine_parts.hpp"

namespace knell {

void Engine::set_mode(OutputMode mode) { parts_->output.set_mode(mode); }
OutputMode Engine::mode() const { return parts_->output.mode(); }
int Engine::channels() const { return channels_of(mode()); }

void Engine::set_spatializer(OutputMode mode, std::shared_ptr<Spatializer> spatializer) {
  parts_->output.set_spatializer(mode, std::move(spatializer));
}

void Engine::set_narrow_range(bool on) { parts_->narrow_range = on; }

void Engine::add_tap(std::shared_ptr<OutputTap> tap) {
  if (parts_->taps.size() == max_taps)
    log(LogLevel::error, "an engine takes at most " + std::to_string(max_taps) + " output taps");
  else if (tap)
    parts_->taps.push_back(std::move(tap));
}

void Engine::remove_tap(const OutputTap* tap) {
  const auto found = std::ranges::find(parts_->taps, tap, &std::shared_ptr<OutputTap>::get);
  if (found == parts_->taps.end()) return;
  parts_->retired.keep(*found);
  parts_->taps.erase(found);
}

void Engine::render(std::span<float> interleaved, int channels) {
  if (const int count = parts_->take_host_channels(channels); count > 0)
    parts_->mixer.render(interleaved, count, false);
  else
    std::ranges::fill(interleaved, 0.0F);
}

void Engine::render_offline(std::span<float> interleaved, int channels) {
  const int count = parts_->take_host_channels(channels);
  if (count == 0) std::ranges::fill(interleaved, 0.0F);
  const auto slice = static_cast<std::size_t>(rate() / 100) * count;
  parts_->acoustics.set_unhurried(true);
  while (count > 0 && !interleaved.empty()) {
    const auto part = interleaved.first(std::min(slice, interleaved.size()));
    parts_->commit(*this, static_cast<double>(part.size()) / count / rate(), true);
    parts_->streams.fill(parts_->logger);
    parts_->mixer.render(part, count, true);
    interleaved = interleaved.subspan(part.size());
  }
}

int Engine::Parts::take_host_channels(int channels) {
  if (channels < 0 || channels > static_cast<int>(outlet::speakers)) return 0;
  const int count = channels == 0 ? channels_of(settings.mode) : channels;
  host_channels.store(count, std::memory_order_relaxed);
  return count;
}

}  // namespace knell
