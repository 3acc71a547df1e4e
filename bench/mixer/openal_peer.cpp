#include "mixer/openal_peer.hpp"

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace knell::bench {
namespace {

class OpenAlPeer final : public Contender {
 public:
  OpenAlPeer(ALCdevice* device, PeerCase which, std::span<const Mover> movers)
      : device_(device), sources_(movers.size()) {
    const auto clips = noise_clips();
    std::vector<ALuint> buffers(clips.size());
    alGenBuffers(static_cast<ALsizei>(buffers.size()), buffers.data());
    for (std::size_t i = 0; i < clips.size(); ++i)
      alBufferData(buffers[i], AL_FORMAT_MONO_FLOAT32, clips[i].data(), clip_rate * sizeof(float), clip_rate);
    alGenSources(static_cast<ALsizei>(sources_.size()), sources_.data());
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      alSourcei(sources_[i], AL_BUFFER, static_cast<ALint>(buffers[i % buffers.size()]));
      alSourcei(sources_[i], AL_LOOPING, AL_TRUE);
      alSourcef(sources_[i], AL_PITCH, movers[i].pitch);
    }
    if (which != PeerCase::pan) add_filters_and_reverb();
    alSourcePlayv(static_cast<ALsizei>(sources_.size()), sources_.data());
  }

  void move(const Frame& frame) override {
    alDeferUpdatesSOFT();
    alListener3f(AL_POSITION, frame.listener.x, frame.listener.y, frame.listener.z);
    for (std::size_t i = 0; i < sources_.size(); ++i)
      alSource3f(sources_[i], AL_POSITION, frame.voices[i].x, frame.voices[i].y, frame.voices[i].z);
    alProcessUpdatesSOFT();
  }

  void render(std::span<float> stereo) override {
    alcRenderSamplesSOFT(device_, stereo.data(), static_cast<ALCsizei>(stereo.size() / 2));
  }

 private:
  void add_filters_and_reverb() {
    ALuint filter = 0, effect = 0, slot = 0;
    alGenFilters(1, &filter);
    alFilteri(filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    alFilterf(filter, AL_LOWPASS_GAINHF, 0.5F);
    alGenEffects(1, &effect);
    alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
    alGenAuxiliaryEffectSlots(1, &slot);
    alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, static_cast<ALint>(effect));
    for (const ALuint source : sources_) {
      alSourcei(source, AL_DIRECT_FILTER, static_cast<ALint>(filter));
      alSourcef(source, AL_AIR_ABSORPTION_FACTOR, 1);
      alSource3i(source, AL_AUXILIARY_SEND_FILTER, static_cast<ALint>(slot), 0, AL_FILTER_NULL);
    }
  }

  ALCdevice* device_;
  std::vector<ALuint> sources_;
};

}  // namespace

Result<std::unique_ptr<Contender>> make_openal_peer(PeerCase which, std::span<const Mover> movers) {
  const auto config = std::filesystem::temp_directory_path() / ("knell-bench-" + std::to_string(getpid()) + ".conf");
  // Without the last line it may load a shorter, cheaper set from the system.
  std::ofstream{config} << "[general]\ndrivers=null\nhrtf-mode=" << (which == PeerCase::ambisonic ? "ambi3" : "full")
                        << "\ndefault-hrtf=Built-In HRTF\n";
  setenv("ALSOFT_CONF", config.c_str(), 1);
  ALCdevice* device = alcLoopbackOpenDeviceSOFT(nullptr);
  std::filesystem::remove(config);

  const ALCint ears = which == PeerCase::hrtf || which == PeerCase::ambisonic ? ALC_TRUE : ALC_FALSE;
  const std::array<ALCint, 11> attributes{ALC_FORMAT_CHANNELS_SOFT,
                                          ALC_STEREO_SOFT,
                                          ALC_FORMAT_TYPE_SOFT,
                                          ALC_FLOAT_SOFT,
                                          ALC_FREQUENCY,
                                          output_rate,
                                          ALC_HRTF_SOFT,
                                          ears,
                                          ALC_MONO_SOURCES,
                                          static_cast<ALCint>(movers.size()),
                                          0};
  if (device == nullptr || alcMakeContextCurrent(alcCreateContext(device, attributes.data())) == ALC_FALSE)
    return Error{"OpenAL Soft has no loopback device"};
  ALCint has_ears = ALC_FALSE;
  alcGetIntegerv(device, ALC_HRTF_SOFT, 1, &has_ears);
  auto peer = std::make_unique<OpenAlPeer>(device, which, movers);
  if (has_ears != ears || alGetError() != AL_NO_ERROR) return Error{"OpenAL Soft refused the case"};
  return {std::move(peer)};
}

}  // namespace knell::bench
