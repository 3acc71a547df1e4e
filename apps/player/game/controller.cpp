#include "game/controller.hpp"

#include <SDL.h>

#include <algorithm>
#include <cmath>

namespace knell::player {
namespace {

bool start_controllers() {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");  // The window is Qt's, so SDL never has the focus.
  return SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0;
}

}  // namespace

Controller::Controller() : ready_(start_controllers()) {}

Controller::~Controller() {
  if (pad_) SDL_GameControllerClose(pad_);
  if (ready_) SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

void Controller::connect() {
  if (pad_ && SDL_GameControllerGetAttached(pad_)) return;
  if (pad_) SDL_GameControllerClose(pad_);
  pad_ = nullptr;
  for (int i = 0; !pad_ && i < SDL_NumJoysticks(); ++i) {
    if (SDL_IsGameController(i)) pad_ = SDL_GameControllerOpen(i);
  }
}

std::vector<SDL_GameControllerButton> Controller::poll() {
  if (!ready_) return {};
  SDL_GameControllerUpdate();
  SDL_FlushEvents(SDL_JOYAXISMOTION, SDL_FINGERDOWN - 1);  // Nothing reads them.
  connect();
  std::vector<SDL_GameControllerButton> pressed;
  for (std::size_t i = 0; i < down_.size(); ++i) {
    const auto button = static_cast<SDL_GameControllerButton>(i);
    const bool down = pad_ && SDL_GameControllerGetButton(pad_, button);
    if (down && !down_[i]) pressed.push_back(button);
    down_[i] = down;
  }
  return pressed;
}

float Controller::axis(SDL_GameControllerAxis axis) const {
  constexpr float dead_zone = 0.2F;
  const float raw = pad_ ? static_cast<float>(SDL_GameControllerGetAxis(pad_, axis)) / 32768 : 0;
  return std::copysign(std::max(std::abs(raw) - dead_zone, 0.0F) / (1 - dead_zone), raw);
}

}  // namespace knell::player
