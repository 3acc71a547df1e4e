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

class Sdl3Card final : public SoundCard {
 public:
  explicit Sdl3Card(CardRequest request) : request_(std::move(request)) {}
  ~Sdl3Card() override {
    const SdlTurn turn;
    if (audio_.is_running()) SDL_DestroyAudioStream(stream_);
  }

  Status connect() override {
    const SdlTurn turn;
    if (!audio_.is_running()) return Error{audio_.error()};
    const std::vector<Sdl3Output> outputs = sdl3_outputs();
    // SDL would pretend to open a default that it has lost.
    if (outputs.empty()) return Error{"No outputs."};
    if (!request_.name.empty()) {
      const auto named = std::ranges::find(outputs, request_.name, &Sdl3Output::name);
      if (named == outputs.end()) return Error{"No such device."};
      id_ = named->id;
    }
    SDL_AudioSpec spec{};
    SDL_GetAudioDeviceFormat(id_, &spec, nullptr);
    request_.channels = channels_for_card(request_.channels, spec.channels);
    buffer_.resize(static_cast<std::size_t>(request_.frames) * request_.channels);
    spec = {.format = SDL_AUDIO_F32, .channels = request_.channels, .freq = request_.rate};
    const auto on_hungry = [](void* self, SDL_AudioStream* stream, int bytes, int /*total*/) {
      static_cast<Sdl3Card*>(self)->feed(stream, bytes);
    };
    const SdlHint frames{SDL_HINT_AUDIO_DEVICE_SAMPLE_FRAMES, std::to_string(request_.frames)};
    stream_ = SDL_OpenAudioDeviceStream(id_, &spec, on_hungry, this);
    return stream_ != nullptr ? Status{} : Error{SDL_GetError()};
  }

  int channels() const override { return request_.channels; }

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
  SDL_AudioDeviceID id_ = SDL_AUDIO_DEVICE_DEFAULT_PLAYBACK;
  SDL_AudioStream* stream_ = nullptr;
  std::vector<float> buffer_;
};

}  // namespace

std::unique_ptr<SoundCard> make_sound_card(CardRequest request) {
  return std::make_unique<Sdl3Card>(std::move(request));
}

std::vector<std::string> sound_card_names() {
  std::vector<std::string> names;
  for (Sdl3Output& output : sdl3_outputs()) names.push_back(std::move(output.name));
  return names;
}

}  // namespace knell

#endif
