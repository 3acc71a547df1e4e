#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "dsp/reverb.hpp"
#include "mixer/routing.hpp"

namespace knell {

class ReverbReturn;
class EchoReturn;

/// A return turns one send of one bus into sound on that bus, so that all that the bus does holds for it too.
struct ReturnPlan {
  static constexpr std::uint8_t no_send = 0xff;

  std::uint32_t serial = 0;  ///< Changes when it is to forget what it holds.
  std::uint8_t bus = 0;
  std::uint8_t send = no_send;  ///< The outlet that feeds it.
  bool paused = false;          ///< It fades out, and keeps what it holds for later.
};

inline constexpr std::size_t max_reverb_returns = 48, max_echo_returns = 12;
/// Spatializer sources after the tracks' own: reverbs, then echoes.
inline constexpr std::size_t room_sources = max_reverb_returns + max_echo_returns * max_echoes;
inline constexpr float longest_echo = 0.5F;  ///< Seconds.

struct ReverbPlan : ReturnPlan {
  ReverbReturn* state = nullptr;
  dsp::Reverb::Settings reverb{};
  Routing routing{};  ///< Of the part that has a direction.
  /// The rest gives each speaker an output of its own, at this gain.
  std::array<float, outlet::speakers> enveloping{};
};

struct EchoPlan : ReturnPlan {
  struct Tap {
    std::size_t delay = 0;  ///< Frames.
    Routing routing{};
  };

  EchoReturn* state = nullptr;
  std::array<Tap, max_echoes> taps{};
};

struct RoomsPlan {
  RoomsPlan() {
    reverbs.reserve(max_reverb_returns);
    echoes.reserve(max_echo_returns);
  }

  std::vector<ReverbPlan> reverbs;
  std::vector<EchoPlan> echoes;
};

}  // namespace knell
