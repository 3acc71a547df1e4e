#if KNELL_SDL == 3

#include <algorithm>
#include <utility>

#include "sdl.hpp"
#include "sdl_subsystem.hpp"
#include "sound_card.hpp"

namespace knell {
namespace {

struct Sdl3Output {
  SDL_AudioDeviceID id = 0;
  std::string name;
};

std::vector<Sdl3Output> sdl3_outputs() {
  int count = 0;
  const std::unique_ptr<SDL_AudioDeviceID, void (*)(void*)> ids{SDL_GetAudioPlaybackDevices(&count), SDL_free};
  std::vector<Sdl3Output> outputs;
  for (const SDL_AudioDeviceID id : std::span(ids.get(), count)) {
    if (const char* name = SDL_GetAudioDeviceName(id)) outputs.push_back({id, name});
  }
  return outputs;
}

/// 0 if there is none. SDL would pretend to open a default that it has lost.
SDL_AudioDeviceID sdl3_output_named(const std::string& name) {
  for (const Sdl3Output& output : sdl3_outputs()) {
    if (name.empty()) return SDL_AUDIO_DEVICE_DEFAULT_PLAYBACK;
    if (output.name == name) return output.id;
  }
  return 0;
}

class Sdl3Card final : public SoundCard {
 public:
  explicit Sdl3Card(CardRequest request) : request_(std::move(request)) {}
  ~Sdl3Card() override {
    const SdlTurn turn;
    if (audio_.is_running()) SDL_DestroyAudioStream(stream_);
  }

  Status connect() override {
    const SdlTurn turn;
    id_ = sdl3_output_named(request_.name);
    if (id_ == 0) return Error{"No such device."};
    buffer_.resize(static_cast<std::size_t>(request_.frames) * request_.channels);
    const SDL_AudioSpec spec{.format = SDL_AUDIO_F32, .channels = request_.channels, .freq = request_.rate};
    const auto on_hungry = [](void* self, SDL_AudioStream* stream, int bytes, int /*total*/) {
      static_cast<Sdl3Card*>(self)->feed(stream, bytes);
    };
    const SdlHint frames{SDL_HINT_AUDIO_DEVICE_SAMPLE_FRAMES, std::to_string(request_.frames)};
    stream_ = SDL_OpenAudioDeviceStream(id_, &spec, on_hungry, this);
    return stream_ != nullptr ? Status{} : Error{SDL_GetError()};
  }

  void start() override {
    const SdlTurn turn;
    SDL_ResumeAudioStreamDevice(stream_);
  }

  /// A lost card goes on taking audio, but leaves the list. The events that tell of it are the game's to read.
  bool is_connected() const override {
    const SdlTurn turn;
    return audio_.is_running() && std::ranges::any_of(sdl3_outputs(), [this](const Sdl3Output& output) {
             return output.id == id_ || id_ == SDL_AUDIO_DEVICE_DEFAULT_PLAYBACK;
           });
  }

 private:
  void feed(SDL_AudioStream* stream, int bytes) {
    const int buffer_bytes = static_cast<int>(std::span{buffer_}.size_bytes());
    for (; bytes > 0; bytes -= buffer_bytes) {
      request_.fill(buffer_, request_.channels);
      SDL_PutAudioStreamData(stream, buffer_.data(), buffer_bytes);
    }
  }

  SdlSubsystem audio_{SdlSubsystem::Part::audio};
  CardRequest request_;
  SDL_AudioDeviceID id_ = 0;
  SDL_AudioStream* stream_ = nullptr;
  std::vector<float> buffer_;
};

}  // namespace

std::unique_ptr<SoundCard> make_sdl_card(CardRequest request) { return std::make_unique<Sdl3Card>(std::move(request)); }

std::vector<std::string> sdl_card_names() {
  std::vector<std::string> names;
  for (Sdl3Output& output : sdl3_outputs()) names.push_back(std::move(output.name));
  return names;
}

int sdl_card_channels(const std::string& name) {
  SDL_AudioSpec spec{};
  SDL_GetAudioDeviceFormat(sdl3_output_named(name), &spec, nullptr);
  return spec.channels;
}

}  // namespace knell

#endif
