#include "sound/frame_ring.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "dsp/mix.hpp"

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

template <class Fill>
void FrameRing::append(std::size_t frames, Fill fill) {
  for (std::size_t done = 0; done < frames;) {
    const std::size_t offset = offset_of(written()), count = std::min(frames - done, capacity_ - offset);
    float* left = &planes_[offset];
    float* right = left + (channels() - 1) * capacity_;
    fill(done, count, left, right);
    float energy = dsp::measure({left, count}).energy;
    if (right != left) energy = std::max(energy, dsp::measure({right, count}).energy);
    level_.store(std::sqrt(energy / static_cast<float>(count)), std::memory_order_relaxed);
    written_.store(written() + static_cast<std::int64_t>(count), std::memory_order_release);
    done += count;
  }
}

void FrameRing::write(std::span<const float> interleaved) {
  append(interleaved.size() / source_channels_, [&](std::size_t done, std::size_t count, float* left, float* right) {
    split_for_playing(interleaved.subspan(done * source_channels_, count * source_channels_), source_channels_,
                      speakers_, left, right);
    dsp::sanitize({left, count});
    if (right != left) dsp::sanitize({right, count});
  });
}

void FrameRing::write(const Clip& clip, std::int64_t first, std::size_t frames) {
  append(frames, [&](std::size_t done, std::size_t count, float* left, float* right) {
    std::copy_n(clip.played(0) + first + done, count, left);
    if (right != left) std::copy_n(clip.played(1) + first + done, count, right);
  });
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
