#include "support/rig.hpp"

#include <algorithm>
#include <cmath>

namespace knell::test {
namespace {

EngineSettings logging_to(std::vector<std::string>& log, EngineSettings settings) {
  settings.log = [&log](LogLevel /*level*/, std::string_view message) { log.emplace_back(message); };
  return settings;
}

}  // namespace

Rig::Rig(EngineSettings settings) : engine(logging_to(log, std::move(settings))) {}

Take Rig::run(double seconds, const std::function<void(double)>& each_frame) {
  const auto frames = static_cast<std::size_t>(std::llround(seconds * engine.rate()));
  const std::size_t per_update = engine.rate() / 60;
  const int channels = std::max(engine.channels(), 2);
  Take take{Signal(frames * channels), channels};
  for (std::size_t at = 0; at < frames;) {
    if (at % per_update == 0) {
      if (each_frame) each_frame(static_cast<double>(at) / engine.rate());
      engine.update(static_cast<double>(per_update) / engine.rate());
    }
    const std::size_t count = std::min({block_frames, per_update - at % per_update, frames - at});
    engine.render(std::span{take.interleaved}.subspan(at * channels, count * channels), channels);
    at += count;
  }
  return take;
}

Sound mono_sound(Signal samples, int rate, SoundSettings settings) {
  return Sound::from_samples({1, rate, std::move(samples)}, std::move(settings));
}

Sound looping_tone(double hz, double amplitude, int rate) {
  return mono_sound(sine(hz, 1, rate, amplitude), rate, {.loop = true});
}

Sound looping_hum() { return mono_sound(sine(hum_hz, 8192.0 / 48000), 48000, {.loop = true}); }

Sound looping_level(float value) { return mono_sound(Signal(4800, value), 48000, {.loop = true}); }

}  // namespace knell::test
