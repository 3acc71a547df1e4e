#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "knell/sound.hpp"
#include "knell/voice.hpp"

namespace knell {

class Engine;

struct PingSettings {
  int directions = 8;        ///< 1 to 64.
  float range = 20;          ///< Metres.
  float interval = 0.2F;     ///< Seconds from one direction to the next.
  std::size_t listener = 0;  ///< Whose surroundings, in a split screen.
};

struct Ping {
  float bearing = 0;                ///< Degrees clockwise from ahead, from 0 up to 360.
  std::optional<float> distance{};  ///< Metres to the wall. None if nothing is in range.
  Voice voice{};
};

/// A wall's tone: 1760 Hz within half a metre, and an octave lower each time the distance is four times as far.
float ping_hz(float distance);
/// That tone, or with no distance a breath of air.
Sound ping_sound(std::optional<float> distance);

/// Sweeps the surroundings at the height of the listener's ears: one sound from each direction, clockwise from ahead.
std::vector<Ping> ping(Engine& engine, const PingSettings& settings = {});

}  // namespace knell
