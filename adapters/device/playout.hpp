#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "knell/engine.hpp"

namespace knell {

/// Renders an engine at the pace of a sound card or, while there is none, of the system's clock.
class Playout {
 public:
  Playout(Engine& engine, int buffer_frames);

  /// The card's callback.
  void fill(std::span<float> interleaved, int channels);
  /// Any thread. While no card plays, renders up to the present.
  void keep_time();
  /// The time until now is not made up.
  void restart_clock();

  /// Any thread. While it stands by, it fades out and leaves the engine to another.
  void stand_by(bool on);

  // Whoever opens and closes cards calls these.

  void give_to_card(bool fade_in);
  /// Waits, though not for long, until the card has played its way down to silence.
  void fade_out(double latency);
  void take_from_card() { card_plays_ = false; }

  double buffer_seconds() const;
  float load() const { return load_; }
  bool card_plays() const { return card_plays_; }

 private:
  using Clock = std::chrono::steady_clock;
  bool try_render(std::span<float> interleaved, int channels);

  Engine& engine_;
  int buffer_frames_;
  std::vector<float> unheard_;
  std::mutex keeping_time_;  // Guards `unheard_` and `rendered_until_`.
  Clock::time_point rendered_until_;
  std::atomic<bool> rendering_ = false;
  std::atomic<bool> card_plays_ = false, standing_by_ = false;
  std::atomic<float> gain_ = 1, target_gain_ = 1;
  std::atomic<float> load_ = 0;
  std::atomic<std::uint64_t> frames_filled_ = 0;
};

}  // namespace knell
