#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "knell/samples.hpp"

namespace knell {

/// In place of a frame's number or a count of frames.
inline constexpr std::int64_t endless = std::numeric_limits<std::int64_t>::max();

/// How a voice's frames, which count on through every pass of a loop, lie in its sound. Until the loop's first seam
/// the two have the same numbers.
class Timeline {
 public:
  /// Frames of the voice that come from neighbouring frames of the sound.
  struct Run {
    enum class Kind : std::uint8_t { silent, forward, backward, seam };
    Kind kind = Kind::silent;
    std::int64_t at = 0;  ///< The sound's frame for its first.
    std::int64_t count = 0;
  };

  Timeline() = default;
  /// Plays the sound's frames from `first` until before `last`, and the loop is cut to those. The last `crossfade`
  /// frames of each pass fade into those that lead up to the loop's start, which moves later if there are too few.
  Timeline(std::int64_t first, std::int64_t last, std::optional<LoopRange> loop = {}, std::int64_t crossfade = 0);

  bool loops() const { return exit_ == endless; }
  /// The frame at which the voice starts. All before it is silence.
  std::int64_t first() const { return first_; }
  /// The voice's frame after its last, or `endless`.
  std::int64_t end() const { return loops() ? endless : last_ + skipped_; }
  /// The first frame of the sound that will be heard again, for a voice that is at `frame`.
  std::int64_t earliest_ahead(std::int64_t frame) const {
    return frame >= exit_ ? frame - skipped_ : (frame < start_ ? frame : start_);
  }
  std::int64_t in_sound(std::int64_t frame) const { return run_at(frame).at; }
  /// The first frame of the voice that has the same samples for `reach` frames to either side.
  std::int64_t earliest_alike(std::int64_t frame, std::int64_t reach) const {
    const std::int64_t past = frame - start_ - reach;
    return loops() && past >= period_ ? start_ + reach + past % period_ : frame;
  }
  std::uint64_t hash(std::uint64_t seed) const;

  /// The longest run that starts at a frame of the voice.
  Run run_at(std::int64_t frame) const {
    if (frame < first_) return {Run::Kind::silent, frame, first_ - frame};
    if (frame >= exit_) {
      const std::int64_t at = frame - skipped_;
      return at < last_ ? Run{Run::Kind::forward, at, last_ - at} : Run{Run::Kind::silent, at, endless};
    }
    const std::int64_t at = frame < stop_ ? frame : start_ + (frame - start_) % period_;
    if (at < stop_ - crossfade_) return {Run::Kind::forward, at, stop_ - crossfade_ - at};
    if (at < stop_) return {Run::Kind::seam, at, stop_ - at};
    const std::int64_t mirrored = 2 * (stop_ - 1) - at;
    return {Run::Kind::backward, mirrored, mirrored - start_};
  }
  /// The frame of the sound that fades in at the start of a run of the seam.
  std::int64_t fading_in(const Run& run) const { return run.at - period_; }
  /// Fills `out` from the start of a run of one channel. `samples` points at the run's frame, and `fading_in` at that
  /// frame if the run is of the seam.
  void copy(const Run& run, const float* samples, const float* fading_in, std::span<float> out) const;

  /// Makes the pass that holds `frame` the last, after which the sound plays on to its end. On the way back, or in the
  /// seam's crossfade, it is the next pass.
  void leave_loop(std::int64_t frame);

  friend bool operator==(const Timeline&, const Timeline&) = default;

 private:
  std::int64_t first_ = 0, last_ = 0;
  std::int64_t start_ = 0, stop_ = 0, period_ = 0, crossfade_ = 0;  // Of the loop.
  std::int64_t exit_ = 0;                                           // The voice's frame from which it no longer loops.
  std::int64_t skipped_ = 0;  // By how much the voice's frames are ahead of the sound's from there on.
};

}  // namespace knell
