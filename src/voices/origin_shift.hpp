#pragma once

#include <optional>
#include <span>

#include "acoustics/acoustic_model.hpp"
#include "voices/listeners.hpp"
#include "voices/voice_state.hpp"

// A floating origin: the game adds one vector to every position, which must not be heard.

namespace knell {

/// The game has said so, and has yet to give any of the new positions.
void shift_origin(Vec3 offset, Listeners& listeners, std::span<VoiceState* const> voices);

/// Before an update: notices if the game has itself moved everything by one vector, which it returns. Then what was
/// remembered moves too, and so do the short sounds that a game does not keep track of.
std::optional<Vec3> follow_origin(Listeners& listeners, std::span<VoiceState* const> voices, AcousticModel& acoustics,
                                  float seconds);

}  // namespace knell
