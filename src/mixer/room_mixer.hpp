#pragma once

#include <array>
#include <cstdint>

#include "dsp/delay_line.hpp"
#include "dsp/reverb.hpp"
#include "mixer/fade.hpp"
#include "mixer/quantum.hpp"
#include "mixer/room_plan.hpp"
#include "mixer/router.hpp"

// The game thread makes and owns the returns, and from then on only the mixer touches them.

namespace knell {

/// One room's late reverberation on one bus.
class ReverbReturn {
 public:
  /// `source` is what spatializers know it by.
  ReverbReturn(int rate, std::uint32_t source) : reverb_(rate), source_(source) {}

  void mix(const ReverbPlan& plan, Quantum& quantum);

 private:
  dsp::Reverb reverb_;
  Router router_;
  Gate gate_;
  std::array<float, outlet::speakers> enveloping_{};
  std::uint32_t source_, serial_ = 0;
  bool ringing_ = false;
};

/// A delay line and its taps: one sound's early reflections, or the echoes of a room that is set by hand.
class EchoReturn {
 public:
  /// Its taps are the spatializers' sources from `first_source` on.
  EchoReturn(int rate, std::uint32_t first_source);

  void mix(const EchoPlan& plan, Quantum& quantum);

 private:
  struct Tap {
    dsp::MovingTap reader;
    Router router;
  };

  dsp::DelayLine line_;
  std::array<Tap, max_echoes> taps_;
  Gate gate_;
  std::uint32_t first_source_, serial_ = 0;
  int sounding_for_ = 0;  // Quanta until the line holds only silence.
};

/// Turns the sends of the bus being mixed into tails and echoes on its speakers. Call it after the bus's tracks.
void mix_rooms(const RoomsPlan& plan, Quantum& quantum);

}  // namespace knell
