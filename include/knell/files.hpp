#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "knell/data.hpp"
#include "knell/sound.hpp"

/// Decoding audio files. Link `knell::files`.
namespace knell {

/// WAV, AIFF, CAF, FLAC, Ogg or MP3, known by its content. Any thread. It is decoded now, unless it streams. A file
/// that cannot be read gives a failed sound; one that is cut short gives what it holds and a warning. The sound's name,
/// which its error and warnings start with, defaults to the path.
Sound load_audio(const std::filesystem::path& path, Storage storage = Storage::automatic, SoundSettings settings = {});
/// The same for a file's bytes.
Sound load_audio(std::vector<std::byte> bytes, Storage storage = Storage::automatic, SoundSettings settings = {});

/// `load_audio` as an `AudioLoader`.
inline Sound load_with_codecs(const std::filesystem::path& path, Storage storage) { return load_audio(path, storage); }

}  // namespace knell
