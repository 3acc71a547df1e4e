#include "sound_card.hpp"

#include <algorithm>
#include <string_view>

#include "knell/device.hpp"
#include "pulse_card.hpp"
#include "sdl.hpp"
#include "sdl_subsystem.hpp"

namespace knell {
namespace {

/// The largest of stereo, 5.1 and 7.1 within both counts; systems disagree about the layouts in between.
int channels_for_card(int wanted, int card_has) {
  const int most = card_has > 0 && card_has < wanted ? card_has : wanted;
  return most >= 8 ? 8 : most >= 6 ? 6 : 2;
}

}  // namespace

Result<std::unique_ptr<SoundCard>> open_sound_card(CardRequest& request) {
  const SdlTurn turn;
  const SdlSubsystem audio{SdlSubsystem::Part::audio};
  if (!audio.is_running()) return Error{audio.error()};
  if (request.channels > 2) request.channels = channels_for_card(request.channels, sdl_card_channels(request.name));
  if (std::string_view{SDL_GetCurrentAudioDriver()} == "pulseaudio") {
    if (std::unique_ptr<SoundCard> card = make_pulse_card(request); card && card->connect()) return card;
    request.channels = std::min(request.channels, 6);  // SDL would misplace the side speakers.
  }
  std::unique_ptr<SoundCard> card = make_sdl_card(request);
  if (const Status connected = card->connect(); !connected) return connected.error();
  return card;
}

Result<std::vector<std::string>> output_devices() {
  const SdlTurn turn;
  const SdlSubsystem audio{SdlSubsystem::Part::audio};
  if (!audio.is_running()) return Error{audio.error()};
  return sdl_card_names();
}

}  // namespace knell
