#include "side_output.hpp"

#include <utility>

namespace knell::godot {

void WideBlock::render(Engine& engine, std::span<float> stereo) {
  std::ranges::fill(stereo, 0.0F);
  if (is_busy_.test_and_set(std::memory_order_acquire)) return;
  for (std::size_t done = 0; done < stereo.size() / 2; done += most_frames) {
    const std::size_t frames = std::min(most_frames, stereo.size() / 2 - done);
    engine.render(std::span{samples_}.first(frames * channels), channels);
    for (std::size_t i = 0; i < frames; ++i) std::copy_n(&samples_[i * channels], 2, &stereo[2 * (done + i)]);
  }
  is_busy_.clear(std::memory_order_release);
}

void WideBlock::take(std::size_t pair, std::span<float> stereo) {
  std::ranges::fill(stereo, 0.0F);
  if (is_busy_.test_and_set(std::memory_order_acquire)) return;
  for (std::size_t i = 0; i < std::min(stereo.size(), 2 * most_frames); ++i)
    stereo[i] = std::exchange(samples_[i / 2 * channels + 2 * pair + i % 2], 0.0F);
  is_busy_.clear(std::memory_order_release);
}

void PairShift::process(std::span<float* const> channels, std::size_t frames) {
  const std::size_t to = pair, from = std::exchange(last_pair_, to);
  if (2 * std::max(from, to) >= channels.size()) return;
  for (std::size_t side = 0; side < 2; ++side) {
    for (std::size_t i = 0; i < frames; ++i) {
      const float sample = std::exchange(channels[side][i], 0.0F);
      const float moved = sample * static_cast<float>(i + 1) / static_cast<float>(frames);
      channels[2 * from + side][i] += sample - moved;
      channels[2 * to + side][i] += moved;
    }
  }
}

static void mix_side(SideOutput& output, std::span<float> stereo) {
  output.block ? output.block->take(output.pair, stereo) : std::fill(stereo.begin(), stereo.end(), 0.0F);
}

void SideOutput::register_class() {
  add_class<SideOutput>("AudioStreamPlayback", {}, endless_playback<SideOutput, mix_side>);
}

}  // namespace knell::godot
