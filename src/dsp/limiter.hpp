#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "dsp/block.hpp"
#include "dsp/true_peak.hpp"

namespace knell::dsp {

/// A look-ahead limiter with one gain for all channels. It does not delay the mix: while that is loud or rising fast,
/// it asks for quanta early, so that the gain can ease down before a peak. A mix under its limit is not touched.
class Limiter {
 public:
  static constexpr std::size_t most_channels = 8;
  static constexpr std::size_t look_ahead = 2 * quantum;
  static constexpr float highest_sample = 0.98F;

  /// One quantum of the mix.
  struct Frames {
    std::array<Block, most_channels> channels;
    int count = 0;
  };

  explicit Limiter(int rate);

  /// True if it needs another quantum before `pop()`.
  bool is_hungry() const { return held_ == 0 || (alert_ && held_ < queue_.size()); }
  /// Where to write that quantum.
  Frames& back() { return queue_[(first_ + held_) % queue_.size()]; }
  /// Takes it in. `ceiling` is the highest true peak, as a gain.
  void push(std::optional<float> ceiling);
  /// The oldest quantum, limited. It lasts until `back()` is next written.
  const Frames& pop();

 private:
  static constexpr std::size_t reach = quantum + look_ahead;

  void find_peaks(const Frames& frames, bool between_samples);
  void recover(std::size_t first);
  void turn_down(float limit);

  std::array<Frames, reach / quantum> queue_;
  std::size_t first_ = 0, held_ = 0;
  bool alert_ = false;
  float recent_peak_ = 0;

  // For each frame in the queue.
  std::array<float, reach> peaks_{}, gains_{};
  bool limiting_ = false;  // Some gain is below 1.
  float last_gain_ = 1;
  int hold_frames_, hold_left_ = 0;
  float release_, easing_step_, easing_ = 0;  // Shares for each frame; and how far the release has set in.

  // The ceiling holds both for the short filter of a meter and for the long one of a good converter.
  TruePeak as_metered_{4, 6}, as_converted_{8, TruePeak::lag};
  std::array<TruePeak::History, most_channels> histories_{};
};

}  // namespace knell::dsp
