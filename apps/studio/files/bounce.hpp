#pragma once

#include <vector>

#include "knell/internal/exporting.hpp"

namespace knell::studio {

/// One sound for each variation, at any depth. Layers step through theirs together. `sound` is made from `desc`.
std::vector<Sound> takes_of(const Sound& sound, const SoundDesc& desc);
/// Writes one play through an engine, released at once, in mono or stereo. `bits` is as for `export_wav`.
Status bounce_wav(const Sound& sound, const std::filesystem::path& file, const ExportProgress& progress, int bits);

}  // namespace knell::studio
