#pragma once

#include <QString>
#include <functional>

#include "knell/sound.hpp"

namespace knell::studio {

/// Told the share that is done, from 0 to 1. Returns false to give up.
using ExportProgress = std::function<bool(double share)>;

/// Writes the sound's own samples as 16-bit, 44.1 kHz mono. On failure the path is left as it was.
Status export_wav(const Sound& sound, const QString& path, const ExportProgress& progress);

}  // namespace knell::studio
