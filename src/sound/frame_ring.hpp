#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "knell/samples.hpp"
#include "sound/clip.hpp"

namespace knell {

/// Frames on their way from one writer to one reader, without locks. They are numbered from the start of the sound,
/// with loops unrolled.
class FrameRing {
 public:
  static constexpr std::int64_t endless = std::numeric_limits<std::int64_t>::max();
  /// Frames kept behind the reader, for the resampler's filters.
  static constexpr std::int64_t history = 2048;

  /// Holds at least `frames`, the first of which is number `first`. More than two source channels are folded.
  FrameRing(const AudioFormat& source, std::size_t frames, std::int64_t first);

  int channels() const { return source_channels_ == 1 ? 1 : 2; }
  /// The number after the last frame written.
  std::int64_t written() const { return written_.load(std::memory_order_acquire); }
  /// The number after the sound's last frame, once all is written; until then `endless`.
  std::int64_t end() const { return end_.load(std::memory_order_acquire); }
  /// True if the writer failed, so that waiting for more is pointless.
  bool abandoned() const { return abandoned_.load(std::memory_order_acquire); }
  /// Where the reader is.
  std::int64_t reading_at() const { return reading_at_.load(std::memory_order_acquire); }
  /// RMS amplitude of the latest frames written.
  float level() const { return level_.load(std::memory_order_relaxed); }

  // The writer.

  std::size_t space() const;
  /// At most `space()` frames.
  void write(std::span<const float> interleaved);
  void write(const Clip& clip, std::int64_t first, std::size_t frames);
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
  std::int64_t oldest() const;
  /// `fill(done, count, left, right)` writes each run of frames that lies in one piece.
  template <class Fill>
  void append(std::size_t frames, Fill fill);

  int source_channels_;
  std::uint32_t speakers_;
  std::size_t capacity_;
  std::int64_t first_;
  std::vector<float> planes_;
  std::atomic<std::int64_t> written_, reading_at_, end_{endless};
  std::atomic<bool> abandoned_{false};
  std::atomic<float> level_{0};
};

}  // namespace knell
