#pragma once

#include <filesystem>

#include "guard.hpp"
#include "knell/sound_file.hpp"

namespace knell::c_api {

SoundSettings read_settings(const knell_sound_settings* settings);
/// Loads it now, so that the call that makes a sound is the one that reports its error.
void hand_over(const Sound& sound, knell_sound** out);

/// Through the game's audio loader, or else knell's codecs where the library has them.
Sound load_audio_file(const std::filesystem::path& path, Storage storage);
/// Asks the game's audio loader first for every part of a sound.
SoundContext sound_context();

}  // namespace knell::c_api
