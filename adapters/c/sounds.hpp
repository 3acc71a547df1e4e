#pragma once

#include "knell/knell.h"
#include "knell/sound.hpp"

namespace knell::c_api {

/// Null gives the defaults.
SoundSettings read_settings(const knell_sound_settings* settings);
/// Preloads the sound, and gives the caller a handle to it.
void hand_over(const Sound& sound, knell_sound** out);

}  // namespace knell::c_api
