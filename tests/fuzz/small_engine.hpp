#pragma once

#include <array>
#include <cmath>
#include <cstdlib>

#include "knell/engine.hpp"

namespace knell::fuzz {

/// One engine for all inputs, since making one takes far longer than a run.
inline Engine& small_engine() {
  static Engine engine{{.rate = 8000, .voices = 8, .emitters = 32, .log = [](LogLevel, std::string_view) {}}};
  return engine;
}

/// Plays on for some updates of 32 ms, in which the output must stay within full scale and every cue be a number.
inline void play_on(Engine& engine, int updates) {
  std::array<float, 512> out{};
  for (int i = 0; i < updates; ++i) {
    engine.update(0.032);
    engine.render(out);
    for (const float sample : out)
      if (!(std::abs(sample) <= 1)) std::abort();
    for (const Cue& cue : engine.cues())
      if (std::isnan(cue.loudness) || !is_finite(cue.direction)) std::abort();
  }
}

/// A stop must end every voice.
inline void stop_all(Engine& engine) {
  engine.stop(Category::master);
  play_on(engine, 3);
  if (engine.stats().playing != 0) std::abort();
}

}  // namespace knell::fuzz
