#pragma once

#include <SDL_gamecontroller.h>

#include <bitset>
#include <vector>

namespace knell::player {

/// The first game controller that is plugged in, now or later.
class Controller {
 public:
  Controller();
  ~Controller();
  Controller(const Controller&) = delete;
  Controller& operator=(const Controller&) = delete;

  /// Reads it, and returns the buttons that have gone down since the last call.
  std::vector<SDL_GameControllerButton> poll();
  /// From -1 to 1, and 0 near the middle.
  float axis(SDL_GameControllerAxis axis) const;
  bool is_down(SDL_GameControllerButton button) const { return down_[button]; }

 private:
  void connect();

  bool ready_;
  SDL_GameController* pad_ = nullptr;
  std::bitset<SDL_CONTROLLER_BUTTON_MAX> down_;
};

}  // namespace knell::player
