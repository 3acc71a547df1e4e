#pragma once

#include <cstdint>

#include "acoustics/arrival.hpp"
#include "acoustics/finding.hpp"

namespace knell::acoustics {

/// Turns a sound's findings, which come in steps, into an arrival that moves smoothly. All that glides is relative to
/// the straight line, so a moving sound does not lag.
class ArrivalGlide {
 public:
  /// `share` is how far to go towards the finding: 1 is all the way.
  Arrival advance(Vec3 listener, const AcousticSource& source, const Finding& finding, const AcousticSettings& settings,
                  float share);
  bool comes_round() const { return now_.round > 0.5F; }

 private:
  struct Blend {
    float gain = 1;  ///< Over the distance gain of the straight line.
    float cutoff_hz = clear_cutoff_hz;
    float round = 0;   ///< 0 is straight, and 1 is by the way round.
    float detour = 0;  ///< Metres more than the straight line.
    float nearer = 0;  ///< Metres by which it seems nearer than it is.
    Vec3 swerve{};     ///< Added to the straight line's direction.

    friend bool operator==(const Blend&, const Blend&) = default;
  };

  static Blend blend_of(Vec3 listener, const AcousticSource& source, float straight, const Finding& finding);
  void advance_room(std::int8_t slot, float share);

  Blend now_;
  std::int8_t room_slot_ = -1;
  float room_share_ = 0;
};

}  // namespace knell::acoustics
