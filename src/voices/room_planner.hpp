#pragma once

#include <array>

#include "acoustics/arrival.hpp"
#include "dsp/reverb_tuning.hpp"
#include "mixer/plan.hpp"
#include "voices/viewpoint.hpp"
#include "voices/voice_panner.hpp"

namespace knell {

/// Turns measured rooms into settings for the mixer's reverbs and echoes.
class RoomPlanner {
 public:
  explicit RoomPlanner(int rate) : rate_(rate), tuner_(rate) {}

  /// Whether any send would be heard.
  static bool has_sound(const RoomMix& mix);

  void write(const RoomMix& mix, const Viewpoint& viewpoint, const VoicePanner& panner, float seconds, RoomsPlan& plan);

 private:
  struct Tail {
    Bands rt60{};   // On its way to the room's.
    Bands tuned{};  // What `reverb` was last tuned for.
    dsp::Reverb::Settings reverb{};
  };

  const dsp::Reverb::Settings& follow(Tail& tail, const RoomTail& room, float seconds) const;

  int rate_;
  dsp::ReverbTuner tuner_;
  std::array<Tail, 1 + max_other_rooms> tails_{};
};

}  // namespace knell
