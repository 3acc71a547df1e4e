#pragma once

#include "knell/earcons.hpp"
#include "knell/engine.hpp"
#include "support/measure.hpp"

namespace knell::test {

/// Updates the engine, and returns the left channel of long enough for any earcon to finish.
inline Signal hear_interface(Engine& engine) {
  Signal mix(2 * 24576);  // Whole quanta, so that each earcon starts on the same frame.
  engine.render_offline(mix, 2);
  return channel(mix, 0);
}

/// Whether the engine now plays that earcon and nothing else.
inline bool hears_only(Engine& engine, Earcon earcon, float value = 0.5F) {
  Engine reference;
  Earcons{reference}.play(earcon, value);
  return largest_difference(hear_interface(engine), hear_interface(reference)) < 0.01;
}

inline bool hears_nothing(Engine& engine) { return peak(hear_interface(engine)) == 0; }

}  // namespace knell::test
