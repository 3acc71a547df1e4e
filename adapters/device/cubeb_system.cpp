#include <cubeb/cubeb.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "sound_server.hpp"
#include "sound_system.hpp"

namespace knell {

static cubeb_stream_params stream_format(int channels, int rate) {
  cubeb_stream_params format{};
  format.format = CUBEB_SAMPLE_FLOAT32NE;
  format.rate = static_cast<std::uint32_t>(rate);
  format.channels = static_cast<std::uint32_t>(channels);
  format.layout = channels == 8   ? CUBEB_LAYOUT_3F4_LFE
                  : channels == 6 ? CUBEB_LAYOUT_3F2_LFE_BACK
                                  : CUBEB_LAYOUT_STEREO;
  return format;
}

struct SoundSystem::State {
  cubeb* context = nullptr;
  std::optional<std::vector<Output>> alsa_outputs;
  cubeb_stream* stream = nullptr;
  int channels = 0;
  Client client;

  static long on_data(cubeb_stream* /*stream*/, void* self, const void* /*input*/, void* output, long frames) {
    const State& state = *static_cast<State*>(self);
    state.client.fill({static_cast<float*>(output), static_cast<std::size_t>(frames) * state.channels});
    return frames;
  }

  static void on_state(cubeb_stream* /*stream*/, void* self, cubeb_state state) {
    if (state == CUBEB_STATE_ERROR) static_cast<State*>(self)->client.fail();
  }

  /// Frames to queue for this many seconds, or the system's minimum.
  std::uint32_t frames_for(cubeb_stream_params format, double latency) const {
    std::uint32_t least = 0;
    cubeb_get_min_latency(context, &format, &least);
    return std::max(least, static_cast<std::uint32_t>(latency * format.rate));
  }

  /// Null on failure. It does not play until it is started.
  cubeb_stream* open(const void* output, cubeb_stream_params format, std::uint32_t frames) {
    cubeb_stream* opened = nullptr;
    const int outcome = cubeb_stream_init(context, &opened, "Game audio", nullptr, nullptr, output, &format, frames,
                                          on_data, on_state, this);
    return outcome == CUBEB_OK ? opened : nullptr;
  }

  /// cubeb knows only ALSA's default, and its own listing of that reads memory that it has not set, so fails at random.
  std::vector<Output> try_alsa(int most_channels) {
    for (const int count : {8, 6, 2}) {
      if (count > most_channels) continue;
      const cubeb_stream_params format = stream_format(count, 48000);
      if (cubeb_stream* const trial = open(nullptr, format, frames_for(format, 0))) {
        cubeb_stream_destroy(trial);
        return {{.name = "default", .id = "default", .channels = count, .is_default = true}};
      }
    }
    return {};
  }
};

SoundSystem::SoundSystem(int most_channels) : state_(std::make_unique<State>()) {
  if (cubeb_init(&state_->context, "knell", running_backend()) != CUBEB_OK)
    state_->context = nullptr;
  else if (std::string_view{cubeb_get_backend_id(state_->context)} == "alsa")
    state_->alsa_outputs = state_->try_alsa(most_channels);
}

SoundSystem::~SoundSystem() {
  if (state_->stream != nullptr) {
    cubeb_stream_stop(state_->stream);
    cubeb_stream_destroy(state_->stream);
  }
  if (state_->context != nullptr) cubeb_destroy(state_->context);
}

std::vector<Output> SoundSystem::outputs() const {
  if (state_->alsa_outputs) return *state_->alsa_outputs;
  cubeb_device_collection list{};
  if (state_->context == nullptr ||
      cubeb_enumerate_devices(state_->context, CUBEB_DEVICE_TYPE_OUTPUT, &list) != CUBEB_OK)
    return {};
  std::vector<Output> found;
  for (const cubeb_device_info& info : std::span{list.device, list.count})
    if (info.state == CUBEB_DEVICE_STATE_ENABLED && info.friendly_name != nullptr)
      found.push_back({info.friendly_name, info.device_id, info.devid, static_cast<int>(info.max_channels),
                       (info.preferred & CUBEB_DEVICE_PREF_MULTIMEDIA) != 0});
  cubeb_device_collection_destroy(state_->context, &list);
  return found;
}

std::optional<double> SoundSystem::start(const Output& output, int rate, double latency, Client client) {
  if (state_->context == nullptr) return {};
  state_->client = std::move(client);
  state_->channels = output.channels;
  const cubeb_stream_params format = stream_format(output.channels, rate);
  const std::uint32_t frames = state_->frames_for(format, latency);
  state_->stream = state_->open(output.handle, format, frames);
  if (state_->stream == nullptr || cubeb_stream_start(state_->stream) != CUBEB_OK) return {};
  return static_cast<double>(frames) / rate;
}

std::optional<std::uint64_t> SoundSystem::frames_played() const {
  std::uint64_t played = 0;
  return cubeb_stream_get_position(state_->stream, &played) == CUBEB_OK ? std::optional{played} : std::nullopt;
}

std::string SoundSystem::current_output() const {
  cubeb_device* device = nullptr;
  if (cubeb_stream_get_current_device(state_->stream, &device) != CUBEB_OK) return {};
  std::string id = device->output_name != nullptr ? device->output_name : "";
  cubeb_stream_device_destroy(state_->stream, device);
  return id;
}

}  // namespace knell
