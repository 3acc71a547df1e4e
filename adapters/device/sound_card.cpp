#include "sound_card.hpp"

#include <utility>

#include "knell/device.hpp"
#include "sdl.hpp"
#include "sdl_subsystem.hpp"

namespace knell {

Result<std::unique_ptr<SoundCard>> open_sound_card(CardRequest request) {
  std::unique_ptr<SoundCard> card = make_sound_card(std::move(request));
  if (const Status connected = card->connect(); !connected) return connected.error();
  return card;
}

Result<std::vector<std::string>> output_devices() {
  const SdlTurn turn;
  const SdlSubsystem audio{SdlSubsystem::Part::audio};
  if (!audio.is_running()) return Error{audio.error()};
  return sound_card_names();
}

}  // namespace knell
