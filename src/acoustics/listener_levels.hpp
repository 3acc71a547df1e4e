#pragma once

#include <span>

#include "acoustics/ears.hpp"

/// How loud a sound is at each of several listeners, so that it can go to whoever hears it best. A guess from each
/// one's routes and reverberation costs no rays and follows them at once. It knows nothing of walls or edges, so a
/// glimpse from each corrects it, for one sound at a time.
namespace knell::acoustics {

/// Sets its finding's `at_listeners`. `moved_at` is when any listener last came, went or moved.
void weigh_at_listeners(TracedSound& sound, Listening listening, double moved_at);

/// The sound whose levels are most in doubt, or null.
TracedSound* most_in_doubt(std::span<TracedSound* const> sounds, double now, double moved_at);

/// Corrects its levels with some tens of rays for each listener. If they run out, it changes nothing.
void compare_listeners(TracedSound& sound, Listening listening, double now);

}  // namespace knell::acoustics
