#include "sdl_subsystem.hpp"

#include "sdl.hpp"

namespace knell {

SdlSubsystem::SdlSubsystem(Part part) : flag_(part == Part::audio ? SDL_INIT_AUDIO : SDL_INIT_EVENTS) {
  const SdlTurn turn;
  // SDL would turn Ctrl-C into an event, which a program that does not use SDL itself never reads.
  std::optional<SdlHint> keep_signals;
  if (SDL_WasInit(SDL_INIT_EVENTS) == 0) keep_signals.emplace(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  // SDL 2 and 3 return opposite values.
  static_cast<void>(SDL_InitSubSystem(flag_));
  running_ = SDL_WasInit(flag_) != 0;
  if (!running_) error_ = SDL_GetError();
}

SdlSubsystem::~SdlSubsystem() {
  const SdlTurn turn;
  if (is_running()) SDL_QuitSubSystem(flag_);
}

bool SdlSubsystem::is_running() const {
  const SdlTurn turn;
  running_ = running_ && SDL_WasInit(flag_) != 0;
  return running_;
}

}  // namespace knell
