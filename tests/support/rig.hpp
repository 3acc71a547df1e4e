#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "knell/engine.hpp"
#include "support/measure.hpp"

namespace knell::test {

/// What an engine rendered.
struct Take {
  Signal interleaved;
  int channels = 2;

  Signal operator[](int index) const { return channel(interleaved, index, channels); }
  Signal left() const { return (*this)[0]; }
  Signal right() const { return (*this)[1]; }
  /// The RMS of all channels' power together.
  double level() const { return rms(interleaved) * std::sqrt(channels); }
};

/// An engine driven as a game drives it, with its log kept.
struct Rig {
  explicit Rig(EngineSettings settings = {});

  /// Sixty times a second: calls `each_frame` with the seconds since this run began, updates and renders.
  Take run(double seconds, const std::function<void(double)>& each_frame = {});

  std::vector<std::string> log;
  Engine engine;
  std::size_t block_frames = 800;  ///< The most that each `render()` asks for.
};

/// Whole cycles that loop cleanly, for a whole number of hertz.
Sound looping_tone(double hz, double amplitude = 0.5, int rate = 48000);
/// A tone at 0.5, so low that no filter of a placed sound changes it.
inline constexpr double hum_hz = 48000.0 / 1024;
Sound looping_hum();
/// Loops a steady value, which shows gains directly if it has no position.
Sound looping_level(float value = 0.5F);
Sound mono_sound(Signal samples, int rate = 48000, SoundSettings settings = {});

}  // namespace knell::test
