#pragma once

#include <span>
#include <vector>

#include "knell/internal/exporting.hpp"
#include "knell/mix.hpp"

namespace knell::studio {

/// One sound for each variation, at any depth. Layers step through theirs together. `sound` is made from `desc`.
std::vector<Sound> takes_of(const Sound& sound, const SoundDesc& desc);
/// Writes one play through `mix`, released at once, in mono or stereo, until its echoes have died. `bits` is as for
/// `export_wav`.
Status bounce_wav(const Sound& sound, const Mix& mix, std::span<const ParameterValue> parameters,
                  const std::filesystem::path& file, const ExportProgress& progress, int bits);

}  // namespace knell::studio
