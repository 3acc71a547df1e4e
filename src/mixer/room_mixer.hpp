#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "dsp/delay_line.hpp"
#include "dsp/reverb.hpp"
#include "mixer/plan.hpp"
#include "mixer/quantum.hpp"
#include "mixer/router.hpp"

namespace knell {

/// Turns the master's reverb sends into tails and echoes on its speakers.
class RoomMixer {
 public:
  /// Its sounds are the spatializers' sources from `first_source` on.
  RoomMixer(int rate, std::uint32_t first_source);

  void mix(const RoomsPlan& plan, Quantum& quantum);

 private:
  struct Room {
    explicit Room(int rate) : reverb(rate) {}
    dsp::Reverb reverb;
    Router router;
    bool ringing = false;
  };
  struct Echo {
    dsp::MovingTap tap;
    Router router;
  };

  void mix_room(std::size_t index, const RoomsPlan& plan, Quantum& quantum);
  void envelop(const RoomsPlan& plan, float share, Planes& planes);
  void mix_echoes(const RoomsPlan& plan, Quantum& quantum);

  std::uint32_t first_source_;
  std::vector<Room> rooms_;
  std::array<float, outlet::speakers> enveloping_{};
  dsp::DelayLine echo_line_;
  int echoing_for_ = 0;  // Quanta until the line holds only silence.
  std::array<Echo, max_echoes> echoes_;
};

}  // namespace knell
