#include "sdl.hpp"

#include <cstdarg>

namespace knell {
namespace {

std::recursive_mutex& sdl_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

void ignore_alsa_error(const char* /*file*/, int /*line*/, const char* /*function*/, int /*error*/,
                       const char* /*format*/, std::va_list /*arguments*/) {}

/// Sets this thread's handler and returns the one before. SDL loads ALSA at run time, where there is one; so does this.
void* swap_alsa_handler(void* handler) {
  static const auto swap = load_function<void* (*)(void*)>("libasound.so.2", "snd_lib_error_set_local");
  return swap == nullptr ? nullptr : swap(handler);
}

}  // namespace

SdlTurn::SdlTurn() : lock_(sdl_mutex()), alsa_handler_(swap_alsa_handler(reinterpret_cast<void*>(ignore_alsa_error))) {}

SdlTurn::~SdlTurn() { swap_alsa_handler(alsa_handler_); }

void raise_thread_priority() {
#if KNELL_SDL == 3
  SDL_SetCurrentThreadPriority(SDL_THREAD_PRIORITY_TIME_CRITICAL);
#else
  SDL_SetThreadPriority(SDL_THREAD_PRIORITY_TIME_CRITICAL);
#endif
}

void free_sdl_thread_data() {
#if KNELL_SDL == 3
  SDL_CleanupTLS();
#else
  SDL_TLSCleanup();
#endif
}

SdlHint::SdlHint(const char* name, const std::string& value) : name_(name) {
  if (const char* before = SDL_GetHint(name)) before_ = before;
  SDL_SetHint(name, value.c_str());
}

SdlHint::~SdlHint() { SDL_SetHint(name_, before_ ? before_->c_str() : nullptr); }

}  // namespace knell
