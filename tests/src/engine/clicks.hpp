#pragma once

#include <cmath>
#include <vector>

#include "knell/random.hpp"
#include "support/rig.hpp"

/// Sounds whose every sample shows when and how loudly they played.
namespace knell::test {

using Frames = std::vector<std::size_t>;

/// One sample of `height`, and then silence.
inline Sound click(SoundSettings settings = {}, float height = 0.25F, std::size_t frames = 480) {
  Signal samples(frames);
  samples[0] = height;
  return mono_sound(std::move(samples), 48000, std::move(settings));
}

inline Sound steady(float value, double seconds, SoundSettings settings = {}) {
  return mono_sound(Signal(static_cast<std::size_t>(seconds * 48000), value), 48000, std::move(settings));
}

inline Frames clicks_in(const Signal& signal, float threshold = 0.01F) {
  Frames frames;
  for (std::size_t i = 0; i < signal.size(); ++i)
    if (std::abs(signal[i]) > threshold) frames.push_back(i);
  return frames;
}

/// The left channel of a game whose frames take from 2 to 70 ms.
inline Signal run_unevenly(Engine& engine, double seconds, std::uint64_t seed) {
  Random random{seed};
  Signal out(2 * static_cast<std::size_t>(seconds * 48000));
  double last = 0;
  for (std::size_t at = 0; at < out.size();) {
    const std::size_t samples = std::min<std::size_t>(2 * (96 + random.below(3264)), out.size() - at);
    engine.update(last);
    engine.render(std::span{out}.subspan(at, samples));
    last = static_cast<double>(samples) / 96000;
    at += samples;
  }
  return channel(out, 0);
}

}  // namespace knell::test
