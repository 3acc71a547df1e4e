#include "knell/earcons.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numbers>

#include "knell/ping.hpp"
#include "knell/random.hpp"

namespace knell {
namespace {

constexpr int earcon_rate = 48000;

struct EarconNote {
  float start = 0, seconds = 0;
  float from_hz = 0, to_hz = 0;
  float level = 0.25F;
  float edge = 0.15F;  // Each overtone's amplitude over the one before.
  int overtones = 2;
};

std::size_t earcon_frames(float seconds) { return static_cast<std::size_t>(seconds * earcon_rate); }

// Rises in 3 ms and falls smoothly to nothing, so that neither end clicks.
float earcon_envelope(std::size_t frame, std::size_t frames) {
  const float left = 1 - static_cast<float>(frame) / static_cast<float>(frames);
  return std::min(static_cast<float>(frame) / (0.003F * earcon_rate), 1.0F) * left * left;
}

Samples synthesize_notes(std::initializer_list<EarconNote> notes) {
  Samples samples{.rate = earcon_rate};
  for (const EarconNote& note : notes) {
    const std::size_t first = earcon_frames(note.start);
    const std::size_t frames = earcon_frames(note.seconds);
    samples.interleaved.resize(std::max(samples.interleaved.size(), first + frames));
    float phase = 0;
    for (std::size_t i = 0; i < frames; ++i) {
      float wave = 0;
      for (int harmonic = note.overtones + 1; harmonic > 0; --harmonic) {
        wave = wave * note.edge + std::sin(2 * std::numbers::pi_v<float> * static_cast<float>(harmonic) * phase);
      }
      samples.interleaved[first + i] += wave * note.level * earcon_envelope(i, frames);
      phase += std::lerp(note.from_hz, note.to_hz, static_cast<float>(i) / static_cast<float>(frames)) / earcon_rate;
      phase -= std::floor(phase);
    }
  }
  return samples;
}

// Each differs from the rest in rhythm or contour as well as in pitch.
Samples synthesize_earcon(Earcon earcon) {
  switch (earcon) {
    case Earcon::focus:
      return synthesize_notes({{0, 0.035F, 1568, 1568, 0.12F}});
    case Earcon::press:
      return synthesize_notes({{0, 0.11F, 784, 784, 0.16F}, {0, 0.11F, 1175, 1175, 0.1F}});
    case Earcon::toggle_on:
      return synthesize_notes({{0, 0.07F, 659, 659, 0.2F}, {0.07F, 0.12F, 988, 988, 0.2F}});
    case Earcon::toggle_off:
      return synthesize_notes({{0, 0.07F, 659, 659, 0.2F}, {0.07F, 0.12F, 440, 440, 0.2F}});
    case Earcon::slider:
      return synthesize_notes({{0, 0.06F, 660, 660, 0.16F, 0.3F}});
    case Earcon::back:
      return synthesize_notes({{0, 0.12F, 440, 200}});
    case Earcon::error:
      break;
  }
  return synthesize_notes({{0, 0.13F, 165, 165, 0.14F, 0.75F, 7}, {0.15F, 0.2F, 156, 156, 0.14F, 0.75F, 7}});
}

// Noise between about 1 and 5 kHz that swells and dies away, with no attack and no pitch.
Samples synthesize_open_air() {
  Samples samples{.rate = earcon_rate, .interleaved = std::vector<float>(earcon_frames(0.17F))};
  Random random;
  float upper = 0, smooth = 0, lower = 0;
  for (std::size_t i = 0; i < samples.interleaved.size(); ++i) {
    upper += 0.5F * (random.uniform(-1, 1) - upper);
    smooth += 0.5F * (upper - smooth);
    lower += 0.12F * (smooth - lower);
    const float swell =
        std::sin(std::numbers::pi_v<float> * static_cast<float>(i) / static_cast<float>(samples.interleaved.size()));
    samples.interleaved[i] = 0.35F * (smooth - lower) * swell * swell;
  }
  return samples;
}

}  // namespace

Sound earcon_sound(Earcon earcon) {
  return Sound::generated([earcon] { return synthesize_earcon(earcon); },
                          {.name = "earcon", .category = Category::ui, .max_copies = 1});
}

float ping_hz(float distance) { return 1760 / std::sqrt(std::max(1.0F, distance / 0.5F)); }

Sound ping_sound(std::optional<float> distance) {
  const auto make = [distance] {
    if (!distance) return synthesize_open_air();
    // The overtones give the ears something to place a low tone by.
    return synthesize_notes({{0, 0.14F, ping_hz(*distance), ping_hz(*distance), 0.25F, 0.45F, 4}});
  };
  return Sound::generated(
      make, {.name = "ping", .falloff = Falloff::none, .doppler = false, .reverb_send = 0, .category = Category::ui});
}

}  // namespace knell
