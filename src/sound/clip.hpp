#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "knell/samples.hpp"
#include "sound/timeline.hpp"

namespace knell {

/// Samples as the mixer reads them: a plane for each channel, every sample finite.
class Clip {
 public:
  Clip() = default;
  explicit Clip(Samples samples);
  /// The decoder's next `frames`, or as many as it has. It goes a block at a time, so the samples are never held twice.
  static Result<Clip> decode(Decoder& decoder, std::int64_t frames);

  std::int64_t frames() const { return frames_; }
  const float* plane(int channel) const { return planes_.data() + channel * plane_frames_; }
  /// Copies out all channels, starting at `first`.
  void read(std::int64_t first, std::span<float> interleaved) const;
  /// Copies out one channel as a voice plays it, starting at the voice's frame `first`.
  void unroll(int channel, const Timeline& timeline, std::int64_t first, std::span<float> out) const;

  /// RMS amplitude around a frame.
  float level_at(std::int64_t frame) const { return level(frame).here; }
  /// The highest such level from a frame to the end.
  float level_from(std::int64_t frame) const { return level(frame).onward; }
  /// True if its offset from zero, over a sixth of a second or so, is more than 2 % of its RMS.
  bool has_dc() const { return has_dc_; }

 private:
  struct Stretch {
    float here = 0, onward = 0;
  };
  static constexpr std::int64_t stretch_frames = 2048;

  Stretch level(std::int64_t frame) const {
    return frame < frames_ ? stretches_[static_cast<std::size_t>(frame / stretch_frames)] : Stretch{};
  }
  void append(std::span<const float> interleaved);
  void measure();

  int channels_ = 1;
  bool has_dc_ = false;
  std::int64_t frames_ = 0;
  std::int64_t plane_frames_ = 0;  // More than `frames_` if a decoder ended early.
  std::vector<float> planes_;
  std::vector<Stretch> stretches_;
};

/// Copies interleaved frames into planes that lie `stride` floats apart.
void deinterleave(std::span<const float> interleaved, int channels, float* planes, std::size_t stride);

}  // namespace knell
