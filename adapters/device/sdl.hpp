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

/// A function of a system library, which then stays loaded. Null if either is missing.
template <class Pointer>
Pointer load_function(const char* library, const char* name) {
  auto* const loaded = SDL_LoadObject(library);
  return loaded == nullptr ? nullptr : reinterpret_cast<Pointer>(SDL_LoadFunction(loaded, name));
}

/// Asks for this thread what SDL asks for its own audio threads.
void raise_thread_priority();
/// Frees what SDL keeps for this thread, such as its last error. SDL does that only for threads that it started.
void free_sdl_thread_data();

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
