// Crates: click to drop one, and stack them up to the line. All that is heard is in audio.cpp.
#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <algorithm>
#include <chrono>

#include "audio.hpp"
#include "guard.hpp"
#include "screen.hpp"
#include "yard.hpp"

namespace {

class Game {
 public:
  explicit Game(Screen& screen) : screen_(screen) {}

  /// False when the player leaves.
  bool take_input() {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (event.type == SDL_QUIT) return false;
      if (event.type == SDL_MOUSEBUTTONDOWN) drop(Screen::to_yard(event.button.x, event.button.y));
      if (event.type != SDL_KEYDOWN) continue;
      if (event.key.keysym.sym == SDLK_ESCAPE) return false;
      if (event.key.keysym.sym == SDLK_r) restart();
    }
    return true;
  }

  void advance(float seconds) {
    yard_.step(seconds);
    if (!won_ && yard_.reaches_goal()) {
      won_ = true;
      audio_.celebrate();
    }
    guard_.advance(seconds);
  }

  void present(float seconds) {
    audio_.update(seconds);
    screen_.show(yard_, guard_.ears(),
                 won_ ? "You did it! R starts again." : "Click to drop a crate. Stack them up to the line.",
                 audio_.overlay(Screen::width, Screen::height));
  }

 private:
  void drop(const btVector3& place) {
    const btRigidBody* crate = yard_.drop(place);
    if (crate == nullptr) return;
    audio_.add_crate(*crate);
    const btVector3& middle = crate->getCenterOfMassPosition();
    guard_.hear({{middle.x(), middle.y(), middle.z()}, knell::BulletAudio::id_of(*crate)});
  }

  void restart() {
    for (const btRigidBody& crate : yard_.crates()) audio_.remove_crate(crate);
    yard_.clear();
    won_ = false;
  }

  Screen& screen_;
  Yard yard_;
  Audio audio_{yard_.world()};
  Guard guard_{audio_.acoustics()};
  bool won_ = false;
};

}  // namespace

int main() {
  using Clock = std::chrono::steady_clock;
  SDL_SetMainReady();
  Screen screen;
  if (!screen.is_open()) {
    SDL_Log("No window: %s", SDL_GetError());
    return 1;
  }
  Game game{screen};
  for (auto last = Clock::now();; SDL_Delay(4)) {
    const auto now = Clock::now();
    const float seconds = std::min(std::chrono::duration<float>{now - last}.count(), 0.1F);
    last = now;
    // The time that has passed comes first, so that a new crate has none of it.
    game.advance(seconds);
    if (!game.take_input()) return 0;
    game.present(seconds);
  }
}
