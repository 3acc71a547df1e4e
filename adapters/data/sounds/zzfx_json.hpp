#pragma once

#include "knell/internal/json.hpp"
#include "knell/sound_file.hpp"

/// ZzFX parameters as JSON holds them.
namespace knell {

/// An object of named parameters, a list in a line's order, or a line.
ZzfxLine read_zzfx_json(const JsonValue& value);
Json zzfx_json(const ZzfxParams& params);
/// The top level of an `.mres` file.
SoundDesc read_mres(JsonObject& keys);

}  // namespace knell
