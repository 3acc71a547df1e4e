#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <string>

#include "playout.hpp"
#include "sdl_subsystem.hpp"
#include "sound_card.hpp"

namespace knell {

/// Keeps the right sound card open, whenever there is one. It opens the first at once, but leaves it waiting.
class CardKeeper {
 public:
  static constexpr std::chrono::milliseconds check_period{25};

  CardKeeper(Engine& engine, Playout& playout, std::string name);
  ~CardKeeper();
  CardKeeper(const CardKeeper&) = delete;
  CardKeeper& operator=(const CardKeeper&) = delete;

  void start(bool fade_in);
  /// One thread calls this each `check_period`. It can block for as long as the system takes to open a card.
  void check();

  // Any thread

  void select(std::string name);
  /// Empty while there is no card.
  std::string playing_name() const;
  /// 0 while there is no card.
  int channels() const { return channels_; }

 private:
  struct Choice {
    std::string name;
    int channels = 0;
    friend bool operator==(const Choice&, const Choice&) = default;
  };

  Choice choice() const;
  Status open();
  bool reopen();
  void lose();
  void announce();
  bool choice_has_returned();
  void publish(const Choice& playing);

  Engine& engine_;
  Playout& playout_;
  /// Audio needs it. Starting it on the game's thread leaves only the audio part to be restarted on another.
  SdlSubsystem events_{SdlSubsystem::Part::events};
  std::unique_ptr<SoundCard> card_;
  Choice opened_for_, opened_;
  bool asleep_ = false;       ///< The card is open but takes no sound, and the clock keeps time.
  bool standing_in_ = false;  ///< The default is playing in place of the chosen card.
  bool choice_listed_ = false;
  std::uint64_t fills_seen_ = 0;
  int idle_checks_ = 0;
  std::int64_t checks_to_wait_ = 0;

  mutable std::mutex names_mutex_;
  std::string chosen_name_, playing_name_;
  std::atomic<int> channels_ = 0;
};

}  // namespace knell
