#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sound/timeline.hpp"

namespace knell {

/// Frames on their way from one writer to one reader, without locks. They are numbered as a voice's are, with loops
/// unrolled.
class FrameRing {
 public:
  /// Frames kept behind the reader, for the resampler's filters.
  static constexpr std::int64_t history = 2048;

  /// Holds at least `frames`, the first of which is number `first`.
  FrameRing(int channels, std::size_t frames, std::int64_t first = 0);
  /// Empties it. Only while it has neither writer nor reader.
  void restart(std::int64_t first);

  /// The number of the first frame that can still be read.
  std::int64_t oldest() const { return std::max(first_, reading_at() - history); }
  /// The number after the last frame written.
  std::int64_t written() const { return written_.load(std::memory_order_acquire); }
  /// The number after the sound's last frame, once all is written; until then `endless`.
  std::int64_t end() const { return end_.load(std::memory_order_acquire); }
  /// True if the writer failed, so that waiting for more is pointless.
  bool abandoned() const { return abandoned_.load(std::memory_order_acquire); }
  /// Where the reader is.
  std::int64_t reading_at() const { return reading_at_.load(std::memory_order_acquire); }
  /// The frames that lie ahead of the reader.
  std::int64_t in_hand() const { return std::max<std::int64_t>(0, written() - reading_at()); }

  // The writer.

  std::size_t space() const { return capacity_ - static_cast<std::size_t>(written() - oldest()); }
  /// Adds at most `space()` frames. `fill(done, count, planes, stride)` writes the `count` that follow the first
  /// `done`, with each channel `stride` floats after the last.
  template <class Fill>
  void write(std::size_t frames, Fill&& fill) {
    for (std::size_t done = 0; done < frames;) {
      const std::size_t offset = offset_of(written()), count = std::min(frames - done, capacity_ - offset);
      fill(done, count, &planes_[offset], capacity_);
      written_.store(written() + static_cast<std::int64_t>(count), std::memory_order_release);
      done += count;
    }
  }
  void finish() { end_.store(written(), std::memory_order_release); }
  void abandon() { abandoned_.store(true, std::memory_order_release); }

  // The reader.

  /// The frames where they lie, until the next `move_to()`. Null unless all are there and in one piece.
  const float* find(int channel, std::int64_t first, std::size_t count) const;
  /// Frames that are not there, or no longer, read as 0.
  void read(int channel, std::int64_t first, std::span<float> out) const;
  /// Gives the writer back what lies further than `history` before `frame`.
  void move_to(std::int64_t frame);

 private:
  std::size_t offset_of(std::int64_t frame) const { return static_cast<std::size_t>(frame) & (capacity_ - 1); }

  std::size_t capacity_;
  std::int64_t first_;
  std::vector<float> planes_;
  std::atomic<std::int64_t> written_, reading_at_, end_{endless};
  std::atomic<bool> abandoned_{false};
};

}  // namespace knell
