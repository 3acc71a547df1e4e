#pragma once

#include <array>
#include <cstddef>

#include "dsp/reverb.hpp"
#include "mixer/routing.hpp"

namespace knell {

struct RoomsPlan {
  struct Room {
    dsp::Reverb::Settings reverb{};
    Routing routing{};  ///< Of one of its outputs.
  };
  struct Echo {
    std::size_t delay = 0;  ///< Frames.
    Routing routing{};
  };

  std::array<Room, 1 + max_other_rooms> rooms{};  ///< The listener's first.
  /// The listener's room also gives each speaker an output of its own, at this gain.
  std::array<float, outlet::speakers> enveloping{};
  std::array<Echo, max_echoes> echoes{};
};

inline constexpr float longest_echo = 0.5F;  ///< Seconds.
/// Spatializer sources after the tracks' own: rooms, then echoes.
inline constexpr std::size_t room_sources = 1 + max_other_rooms + max_echoes;

}  // namespace knell
