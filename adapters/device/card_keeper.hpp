#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>

#include "playout.hpp"
#include "sound_card.hpp"

namespace knell {

/// Keeps the right sound card open, whenever there is one, and hands the playout between it and the clock.
class CardKeeper {
 public:
  static constexpr std::chrono::milliseconds check_period{25};

  /// Opens the first card, but gives it no sound yet.
  CardKeeper(Engine& engine, Playout& playout, std::string name);
  ~CardKeeper();
  CardKeeper(const CardKeeper&) = delete;
  CardKeeper& operator=(const CardKeeper&) = delete;

  void start(bool fade_in);
  /// One thread calls this, so many `periods` after the last time. It can block for as long as a fade takes to be
  /// heard.
  void check(int periods);

  // Any thread

  void select(std::string name);
  /// The card that is heard. With none, it has no channels.
  SoundCard::Report playing() const;

 private:
  CardRequest wanted() const;
  void open();
  void close(bool fade);
  void play(const SoundCard::Report& card, bool fade_in);
  void lose();
  bool has_stalled(int periods);
  void deepen_after_dropouts();
  void publish(SoundCard::Report card);

  Engine& engine_;
  Playout& playout_;
  std::optional<SoundCard> card_;
  CardRequest opened_for_;
  double latency_;          ///< Seconds, to ask for.
  bool is_missed_ = false;  ///< The log has said that there is no card.
  double seconds_seen_ = 0;
  int dropouts_forgiven_ = 0;
  int checks_ = 0, idle_checks_ = 0;  ///< Since the card was opened, and since it last took sound.

  mutable std::mutex mutex_;  ///< Guards what follows.
  std::string chosen_name_;
  SoundCard::Report playing_;
};

}  // namespace knell
