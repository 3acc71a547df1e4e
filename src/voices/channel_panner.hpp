#pragma once

#include <span>

#include "mixer/track_plan.hpp"
#include "voices/playhead.hpp"
#include "voices/viewpoint.hpp"
#include "voices/voice_panner.hpp"

namespace knell {

/// Routes the strips of one track, by what its channels mean.
class ChannelPanner {
 public:
  ChannelPanner(const VoicePanner& panner, const Playhead& playhead, std::span<StripPlan> strips)
      : panner_(panner), playhead_(playhead), strips_(strips) {}

  /// A sound with a place. Two strips stand to either side of it, the wider apart the nearer it is.
  void place_spatial(const Emitter& emitter, const Arrival& arrival, const Bearing& bearing, float gain) const {
    if (strips_.size() == 1)
      panner_.place_spatial(emitter, arrival, bearing, gain, strips_[0].routing);
    else
      place_pair(emitter, arrival, bearing, gain);
  }
  /// A sound with none. Each channel goes to its own speaker or direction, and a sound field stays still in the world.
  void place_flat(const Arrival& arrival, float gain, float pan, const Viewpoint& viewpoint) const;

 private:
  struct Sides {
    float left, right;
  };

  void place_pair(const Emitter& emitter, const Arrival& arrival, const Bearing& bearing, float gain) const;
  /// Gives two strips their weights, if there are more channels than that.
  void fold_to_pair() const;
  void send_to_front(Sides gains, Routing& routing) const;
  void place_speakers(Sides sides) const;
  void decode_field(Sides sides, const Viewpoint& viewpoint) const;

  const VoicePanner& panner_;
  const Playhead& playhead_;
  std::span<StripPlan> strips_;
};

}  // namespace knell
