#pragma once

#include <functional>
#include <optional>

#include "audio/preview.hpp"
#include "document/sound_place.hpp"

namespace knell::studio {

/// Plays the sound that is being designed, and keeps it in step with edits while it plays.
class Audition {
 public:
  /// `is_heard` is false for a layer that a mute or a solo silences.
  Audition(Preview& preview, SoundPlace sound, std::function<bool(std::size_t layer)> is_heard)
      : preview_(preview), sound_(std::move(sound)), is_heard_(std::move(is_heard)) {}

  /// From a time on its ruler.
  void play(double from = 0) { start(from); }
  /// A sound that repeats is released after a second.
  void play_briefly();
  /// Repeats it until `release()`, if it does not go on by itself.
  void hold() { start(0, {}, true); }
  void release() { preview_.engine().release(voice_); }
  /// The last second or so of a loop, and as much of its start.
  void play_seam(Interval loop);

  /// Levels, the pitch, mutes and solos act at once.
  void follow_levels();
  /// Takes up any other edit in a sound that goes on, from where it is. False if no such sound is playing.
  bool carry_on();
  /// On its ruler.
  std::optional<double> playhead() const;

 private:
  void start(double from, PlayOptions options = {}, bool held = false);
  bool is_playing() const {
    return played_ && preview_.is_playing(sound_.id()) && preview_.engine().is_playing(voice_);
  }
  /// The time on its ruler at which the engine's time for it is 0.
  double origin() const;
  double seconds_now() const;
  /// When to end a play that is only a sample.
  When after(double seconds);

  Preview& preview_;
  SoundPlace sound_;
  std::function<bool(std::size_t)> is_heard_;
  std::optional<SoundDesc> played_;
  Sound made_;
  Voice voice_;
  double began_ = 0;  ///< Seconds on the engine's clock.
  bool is_brief_ = false;
  AudioCache audio_;
};

}  // namespace knell::studio
