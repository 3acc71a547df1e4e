#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "knell/sound.hpp"

namespace knell {

struct LiveSettings {
  int rate = 48000;
  int channels = 1;
  float latency = 0.08F;  ///< Seconds kept in hand against late pushes.
  float capacity = 10;    ///< Seconds that can wait to be played, at most 600.
  /// Bend the speed by up to 1 % to keep `latency` in hand, and drop what a stall leaves queued. Turn it off if the
  /// game pushes when `buffered()` is low.
  bool follow_drift = true;
};

/// Audio that the game makes as it goes: voice chat, speech, its own synthesis. Play `sound()` like any other; one
/// voice plays it at a time. It fades through gaps, and ends when finished or when the last copy is dropped.
class LiveSound {
 public:
  explicit LiveSound(LiveSettings live = {}, SoundSettings settings = {});

  const Sound& sound() const { return sound_; }
  /// Any thread. Returns the frames taken, which is fewer than given only when `capacity` is reached.
  std::size_t push(std::span<const float> interleaved);
  /// Any thread. Seconds pushed and not yet played.
  double buffered() const;
  /// Any thread. Nothing more is coming: the voice ends once it has played the rest.
  void finish();

 private:
  struct Writer;
  std::shared_ptr<Writer> writer_;
  Sound sound_;
};

}  // namespace knell
