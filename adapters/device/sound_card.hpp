#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "knell/result.hpp"

namespace knell {

struct CardRequest {
  std::string name{};  ///< Empty for the system's default.
  int rate = 0;
  int channels = 0;  ///< 2, 6 or 8.
  int frames = 0;    ///< In one buffer.
  /// Runs on the card's audio thread.
  std::function<void(std::span<float> interleaved, int channels)> fill{};
};

/// An output. Once it is destroyed, `fill` is not called again.
class SoundCard {
 public:
  virtual ~SoundCard() = default;

  virtual Status connect() = 0;
  virtual void start() = 0;
  virtual bool is_connected() const = 0;
  /// For a card that has stopped calling `fill`: drops the sound that it still holds, and stays open in case it wakes.
  /// False if it might never wake nor say so, and has to be opened afresh.
  virtual bool wait_to_wake() { return false; }
};

/// A connected card, not yet started. It lowers `request.channels` to what the card has.
Result<std::unique_ptr<SoundCard>> open_sound_card(CardRequest& request);

// Each version of SDL has its own of these. SDL's audio must be running.

std::unique_ptr<SoundCard> make_sdl_card(CardRequest request);
std::vector<std::string> sdl_card_names();
/// 0 if the card does not tell.
int sdl_card_channels(const std::string& name);

}  // namespace knell
