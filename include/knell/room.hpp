#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "knell/material_id.hpp"
#include "knell/math.hpp"

/// A room as plain data. Points and directions are in the game's space; plain lengths are metres.
namespace knell {

/// One early reflection, from a wall or the ceiling, of a sound near the listener.
struct Echo {
  float delay = 0;  ///< Seconds.
  float gain = 0;
  Vec3 direction{};  ///< From the listener towards the wall.
};

/// A door, window, hatch or gap in sight of the listener.
struct Opening {
  Vec3 position{};   ///< Its middle.
  Vec3 direction{};  ///< From the listener towards that.
  float distance = 0;
  float width = 0;
};

struct Room {
  Bands rt60{};                    ///< Seconds to fall 60 dB. Zero where there is no tail.
  float wet = 0;                   ///< The tail's RMS gain for a unit send. Measured, it is of what comes after 50 ms.
  float pre_delay = 0;             ///< Seconds before the tail begins.
  float enclosure = 0;             ///< The share of all directions that meet something: 0.5 in a field, 1 indoors.
  float size = 0;                  ///< The mean distance between bounces, which is two thirds of a cube's side.
  std::optional<float> ceiling{};  ///< Metres above the ears. None under the sky.
  std::optional<Material> material{};  ///< What most of it is made of.
  std::vector<Opening> openings{};     ///< Nearest first.
  std::vector<Echo> echoes{};          ///< Earliest first; at most eight.
};

enum class RoomPreset : std::uint8_t { field, alley, padded_room, living_room, stone_room, hall, cathedral, cave };

/// A room for a game that has no geometry.
Room preset_room(RoomPreset preset);

}  // namespace knell
