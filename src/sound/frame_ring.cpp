#include "sound/frame_ring.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "dsp/mix.hpp"
#include "sound/clip.hpp"

namespace knell {

FrameRing::FrameRing(const AudioFormat& source, std::size_t frames, std::int64_t first)
    : source_channels_(source.channels),
      speakers_(source.speakers),
      capacity_(std::bit_ceil(frames + std::size_t{history})),
      first_(first),
      planes_(capacity_ * channels()),
      written_(first),
      reading_at_(first) {}

std::int64_t FrameRing::oldest() const { return std::max(first_, reading_at() - history); }

std::size_t FrameRing::space() const { return capacity_ - static_cast<std::size_t>(written() - oldest()); }

void FrameRing::write(std::span<const float> interleaved) {
  while (interleaved.size() >= static_cast<std::size_t>(source_channels_)) {
    const std::size_t offset = offset_of(written());
    const std::size_t count = std::min(interleaved.size() / source_channels_, capacity_ - offset);
    float* left = &planes_[offset];
    float* right = left + (channels() - 1) * capacity_;
    split_for_playing(interleaved.first(count * source_channels_), source_channels_, speakers_, left, right);
    float energy = 0;
    for (int channel = 0; channel < channels(); ++channel) {
      const std::span fresh{channel == 0 ? left : right, count};
      dsp::sanitize(fresh);
      energy = std::max(energy, dsp::measure(fresh).energy);
    }
    level_.store(std::sqrt(energy / static_cast<float>(count)), std::memory_order_relaxed);
    written_.store(written() + static_cast<std::int64_t>(count), std::memory_order_release);
    interleaved = interleaved.subspan(count * source_channels_);
  }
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
