#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace knell {

/// A resampled sound ends between two frames of the output, but the next can only be scheduled on a frame. So tracks
/// note their ends here, and one that is scheduled for such an end starts exactly there.
class Joins {
 public:
  /// `frame` is on the engine's clock. The track began `shift` frames after it was scheduled to.
  void note_end(double frame, double shift, double step) { ends_[next_++ % ends_.size()] = {frame, shift, step}; }

  /// By how many frames to shift a start, if it follows an end.
  std::optional<double> shift_for(std::uint64_t start_frame, double step) const {
    // A game may add up rounded lengths, or round their sum. The first drifts, and is followed this far.
    constexpr double most_shift = 32;
    for (const End& end : ends_) {
      const double shift = end.frame - static_cast<double>(start_frame);
      const bool follows = std::abs(shift) < 1.5 || std::abs(shift - end.shift) < 1.5;
      if (follows && end.step == step && std::abs(shift) < most_shift) return shift;
    }
    return std::nullopt;
  }

 private:
  struct End {
    double frame = 0, shift = 0, step = 0;
  };

  std::array<End, 32> ends_{};
  std::size_t next_ = 0;
};

}  // namespace knell
