#include "sound/frame_ring.hpp"

#include <bit>

namespace knell {

FrameRing::FrameRing(int channels, std::size_t frames, std::int64_t first)
    : capacity_(std::bit_ceil(frames + std::size_t{history})),
      first_(first),
      planes_(capacity_ * channels),
      written_(first),
      reading_at_(first) {}

void FrameRing::restart(std::int64_t first) {
  first_ = first;
  written_.store(first, std::memory_order_relaxed);
  reading_at_.store(first, std::memory_order_relaxed);
}

const float* FrameRing::find(int channel, std::int64_t first, std::size_t count) const {
  const bool all_there = first >= oldest() && first + static_cast<std::int64_t>(count) <= written();
  return all_there && offset_of(first) + count <= capacity_ ? &planes_[channel * capacity_ + offset_of(first)]
                                                            : nullptr;
}

void FrameRing::read(int channel, std::int64_t first, std::span<float> out) const {
  std::ranges::fill(out, 0.0F);
  const std::int64_t last = std::min(first + static_cast<std::int64_t>(out.size()), written());
  for (std::int64_t frame = std::max(first, oldest()); frame < last;) {
    const std::size_t count = std::min(static_cast<std::size_t>(last - frame), capacity_ - offset_of(frame));
    std::copy_n(&planes_[channel * capacity_ + offset_of(frame)], count, out.data() + (frame - first));
    frame += static_cast<std::int64_t>(count);
  }
}

void FrameRing::move_to(std::int64_t frame) {
  reading_at_.store(std::clamp(frame, reading_at(), written()), std::memory_order_release);
}

}  // namespace knell
