#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "knell/samples.hpp"

namespace knell {

/// Samples as the mixer reads them: a plane for each channel, every sample finite.
class Clip {
 public:
  Clip() = default;
  explicit Clip(Samples samples);
  /// The decoder's next `frames`, or as many as it has. It goes a block at a time, so the samples are never held twice.
  static Result<Clip> decode(Decoder& decoder, std::int64_t frames);

  std::int64_t frames() const { return frames_; }
  /// What is played: one plane, or two for a source of two or more channels.
  int played_channels() const { return channels_ == 1 ? 1 : 2; }
  const float* played(int channel) const { return plane(own_planes() + channel); }
  /// Copies out the source's own channels, starting at `first`.
  void read(std::int64_t first, std::span<float> interleaved) const;

  /// RMS amplitude around a frame.
  float level_at(std::int64_t frame) const { return level(frame).here; }
  /// The highest such level from a frame to the end.
  float level_from(std::int64_t frame) const { return level(frame).onward; }

 private:
  struct Stretch {
    float here = 0, onward = 0;
  };
  static constexpr std::int64_t stretch_frames = 2048;

  int own_planes() const { return channels_ > 2 ? channels_ : 0; }
  const float* plane(int index) const { return planes_.data() + index * plane_frames_; }
  Stretch level(std::int64_t frame) const {
    return frame < frames_ ? stretches_[static_cast<std::size_t>(frame / stretch_frames)] : Stretch{};
  }
  void make_planes();
  /// `speakers` is as in `AudioFormat`.
  void append(std::span<const float> interleaved, std::uint32_t speakers);
  void measure_levels();

  int channels_ = 1;
  std::int64_t frames_ = 0;
  std::int64_t plane_frames_ = 0;  // More than `frames_` if a decoder ended early.
  std::vector<float> planes_;      // The source's channels, then their stereo fold if there are more than two.
  std::vector<Stretch> stretches_;
};

/// Interleaved frames into the planes that are played: as they are for one or two channels, otherwise folded to stereo.
/// `right` is unused for one channel.
void split_for_playing(std::span<const float> interleaved, int channels, std::uint32_t speakers, float* left,
                       float* right);

}  // namespace knell
