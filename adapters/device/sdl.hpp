#pragma once

#if KNELL_SDL == 3
#include <SDL3/SDL.h>
#else
#define SDL_MAIN_HANDLED
#include <SDL.h>
#endif

#include <mutex>
#include <optional>
#include <string>

namespace knell {

/// Held around every use of SDL that is not the audio callback's: knell's threads take turns, and ALSA, which
/// otherwise prints a page about each card that is not there, keeps quiet.
class SdlTurn {
 public:
  SdlTurn();
  ~SdlTurn();
  SdlTurn(const SdlTurn&) = delete;
  SdlTurn& operator=(const SdlTurn&) = delete;

 private:
  std::scoped_lock<std::recursive_mutex> lock_;
  void* alsa_handler_ = nullptr;
};

/// Sets a hint for a while, and leaves the game's own as it was.
class SdlHint {
 public:
  SdlHint(const char* name, const std::string& value);
  ~SdlHint();
  SdlHint(const SdlHint&) = delete;
  SdlHint& operator=(const SdlHint&) = delete;

 private:
  const char* name_;
  std::optional<std::string> before_;
};

}  // namespace knell
