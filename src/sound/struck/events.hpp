#pragma once

#include <optional>

#include "knell/impact.hpp"
#include "sound/struck/resonance.hpp"
#include "sound/struck/synth.hpp"

// The score of each kind of event. All peak at about their timbre's level, whatever the speed: the voice's volume does
// the rest.

namespace knell::struck {

/// Metres a second in a hit of strength 1.
inline constexpr float fastest_hit = 10;

/// The gain of a hit of this strength, 0 to 1. The lightest touch is still heard.
inline float gain_of_strength(float strength) { return 0.02F + 0.98F * strength * std::sqrt(strength); }

/// One of the bodies in an event.
struct Part {
  const Timbre& timbre;
  const Resonator& resonator;
  const Resonance& resonance;
  std::optional<Vec3> spot{};
};

/// What the two bodies in a contact share.
struct Meeting {
  float speed = 4;
  float size = 1;            ///< Of the smaller.
  float other_hardness = 1;  ///< Of what the part meets.
  std::uint64_t seed = 1;
  std::optional<float> rests_after{};  ///< Seconds until the part lies on the ground.
};

Score impact_score(const Part& part, const Meeting& meeting);
Score break_score(const Part& part, const Meeting& meeting, int pieces);
Score footstep_score(const Part& floor, const FootstepParams& params);
Score rubbing_score(const Part& part, const Meeting& meeting, Rubbing how);
Rub rub_of(const Timbre& timbre, const Meeting& meeting, Rubbing how);

}  // namespace knell::struck
