#pragma once

#include <filesystem>

#include "knell/internal/json.hpp"
#include "knell/sound_file.hpp"

namespace knell {

/// True for a sound file or an `.mres` file. It looks inside only if the name does not tell.
bool holds_json(const std::filesystem::path& file);
/// A sound file or an `.mres` file; or, for anything else that exists, a description of it as an audio file.
Result<SoundDesc> load_desc_of_file(const std::filesystem::path& file);

}  // namespace knell
