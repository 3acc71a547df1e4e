#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "knell/wording.hpp"

namespace knell {

enum class Place : std::uint8_t { outdoors, courtyard, small_room, room, large_room, hall };

struct DescribedOpening {
  float bearing = 0;   ///< Degrees clockwise from ahead, -180 to 180.
  float distance = 0;  ///< Metres.
  bool door = true;    ///< Of a door's size. Otherwise it is a wider gap.
};

struct DescribedSound {
  std::string caption{};
  bool spatial = false;  ///< If not, it has no bearing, elevation or distance.
  float bearing = 0;     ///< Degrees clockwise from ahead, -180 to 180.
  float elevation = 0;   ///< Degrees above the ears.
  float distance = 0;    ///< Metres, along the way that it travels.
  bool muffled = false;
};

/// What a listener can tell of their surroundings, as plain facts.
struct Surroundings {
  Place place = Place::outdoors;
  std::string material{};                    ///< The name of what most of the room is made of. May be empty.
  float reverb_seconds = 0;                  ///< At middle frequencies.
  std::vector<DescribedOpening> openings{};  ///< Nearest first.
  std::vector<DescribedSound> sounds{};      ///< The main ones of the last few seconds, most important first.
};

/// "A large stone hall. A door ahead to the left, 6 metres. Footsteps behind you, muffled."
std::string describe(const Surroundings& surroundings, const Wording& wording = {});

}  // namespace knell
