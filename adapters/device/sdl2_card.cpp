#if KNELL_SDL == 2

#include <algorithm>
#include <bit>
#include <utility>

#include "sdl.hpp"
#include "sdl_subsystem.hpp"
#include "sound_card.hpp"

namespace knell {
namespace {

class Sdl2Card final : public SoundCard {
 public:
  explicit Sdl2Card(CardRequest request) : request_(std::move(request)) {}
  ~Sdl2Card() override {
    const SdlTurn turn;
    if (id_ != 0 && audio_.is_running()) SDL_CloseAudioDevice(id_);
  }

  Status connect() override {
    const SdlTurn turn;
    SDL_AudioSpec spec{};
    spec.freq = request_.rate;
    spec.format = AUDIO_F32SYS;
    spec.channels = static_cast<Uint8>(request_.channels);
    // The nearest power of two, as SDL 2's manual asks. Given another count, 2.26 overruns its buffer with some
    // drivers.
    spec.samples = std::bit_floor(static_cast<Uint16>(request_.frames * 4 / 3));
    spec.userdata = &request_;
    spec.callback = [](void* data, Uint8* bytes, int size) {
      const auto& request = *static_cast<CardRequest*>(data);
      request.fill({reinterpret_cast<float*>(bytes), size / sizeof(float)}, request.channels);
    };
    SDL_AudioSpec obtained{};
    id_ = SDL_OpenAudioDevice(request_.name.empty() ? nullptr : request_.name.c_str(), 0, &spec, &obtained,
                              SDL_AUDIO_ALLOW_SAMPLES_CHANGE);
    return id_ != 0 ? Status{} : Error{SDL_GetError()};
  }

  void start() override {
    const SdlTurn turn;
    SDL_PauseAudioDevice(id_, 0);
  }

  /// The callback goes on after a card is lost, and the events that tell of it are the game's to read.
  bool is_connected() const override {
    const SdlTurn turn;
    return audio_.is_running() && SDL_GetAudioDeviceStatus(id_) != SDL_AUDIO_STOPPED;
  }

 private:
  SdlSubsystem audio_{SdlSubsystem::Part::audio};
  CardRequest request_;
  SDL_AudioDeviceID id_ = 0;
};

}  // namespace

std::unique_ptr<SoundCard> make_sdl_card(CardRequest request) { return std::make_unique<Sdl2Card>(std::move(request)); }

std::vector<std::string> sdl_card_names() {
  std::vector<std::string> names;
  for (int i = 0, count = SDL_GetNumAudioDevices(0); i < count; ++i) {
    if (const char* name = SDL_GetAudioDeviceName(i, 0)) names.emplace_back(name);
  }
  return names;
}

int sdl_card_channels(const std::string& name) {
  SDL_AudioSpec spec{};
  if (name.empty()) {
    SDL_GetDefaultAudioInfo(nullptr, &spec, 0);
  } else {
    const std::vector<std::string> names = sdl_card_names();
    SDL_GetAudioDeviceSpec(static_cast<int>(std::ranges::find(names, name) - names.begin()), 0, &spec);
  }
  return spec.channels;
}

}  // namespace knell

#endif
