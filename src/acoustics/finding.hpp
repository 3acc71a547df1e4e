#pragma once

#include <cstdint>

#include "acoustics/walls.hpp"

namespace knell::acoustics {

/// What the rays last found of one sound. It is all that the game's thread needs while a job has the rest.
struct Finding {
  Muffling through_walls{};
  float clarity = 0;  ///< What the way round passes, as a wall's transmission would. 0 if there is no way round.
  Vec3 first_bend{}, last_bend{};
  float between_bends = 0;  ///< Metres along the way from the first to the last.
  std::int8_t room_slot = -1;
};

}  // namespace knell::acoustics
