#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "sound_system.hpp"

namespace knell {

static std::mutex sdl_mutex;  // SDL's set-up and its list of devices are for one thread at a time.

struct SoundSystem::State {
  bool is_connected = false;
  SDL_AudioDeviceID device = 0;
  Client client;

  static void SDLCALL on_data(void* self, Uint8* output, int bytes) {
    const State& state = *static_cast<State*>(self);
    // SDL goes on asking for sound from a card that has gone.
    if (SDL_GetAudioDeviceStatus(state.device) == SDL_AUDIO_STOPPED) state.client.fail();
    state.client.fill({reinterpret_cast<float*>(output), static_cast<std::size_t>(bytes) / sizeof(float)});
  }
};

SoundSystem::SoundSystem(int /*most_channels*/) : state_(std::make_unique<State>()) {
  const std::scoped_lock lock{sdl_mutex};
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");  // It would take Ctrl+C from the game.
  state_->is_connected = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
}

SoundSystem::~SoundSystem() {
  const std::scoped_lock lock{sdl_mutex};
  if (state_->device != 0) SDL_CloseAudioDevice(state_->device);
  if (state_->is_connected) SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

std::vector<Output> SoundSystem::outputs() const {
  const std::scoped_lock lock{sdl_mutex};
  SDL_AudioSpec usual{}, own{};
  SDL_GetDefaultAudioInfo(nullptr, &usual, 0);
  std::vector<Output> found;
  for (int i = 0, count = SDL_GetNumAudioDevices(0); i < count; ++i)
    // Only the default's channels matter, so any output that has as many stands for it.
    if (const char* name = SDL_GetAudioDeviceName(i, 0); name != nullptr && SDL_GetAudioDeviceSpec(i, 0, &own) == 0)
      found.push_back({name, name, nullptr, own.channels, own.channels == usual.channels});
  return found;
}

std::optional<double> SoundSystem::start(const Output& output, int rate, double latency, Client client) {
  constexpr double buffers_queued = 2.5;
  const std::scoped_lock lock{sdl_mutex};
  state_->client = std::move(client);
  SDL_AudioSpec wanted{}, given{};
  wanted.freq = rate;
  wanted.format = AUDIO_F32SYS;
  wanted.channels = static_cast<Uint8>(output.channels);
  wanted.samples = static_cast<Uint16>(std::min(latency * rate / buffers_queued, 8192.0));
  wanted.callback = State::on_data;
  wanted.userdata = state_.get();
  state_->device = SDL_OpenAudioDevice(output.id.empty() ? nullptr : output.id.c_str(), 0, &wanted, &given,
                                       SDL_AUDIO_ALLOW_SAMPLES_CHANGE);
  if (state_->device == 0) return {};
  SDL_PauseAudioDevice(state_->device, 0);
  return buffers_queued * given.samples / rate;
}

std::optional<std::uint64_t> SoundSystem::frames_played() const { return {}; }

std::string SoundSystem::current_output() const { return {}; }

}  // namespace knell
