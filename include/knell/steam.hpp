#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>

#include "knell/spatializer.hpp"

/// Valve's Steam Audio as `OutputMode::steam`. Link `knell::steam`, which exists with -DKNELL_STEAM_AUDIO=ON and
/// defines KNELL_HAS_STEAM_AUDIO.
namespace knell {

struct SteamSettings {
  std::filesystem::path sofa{};  ///< Empty for Steam Audio's own ears.
  /// How many sounds Steam Audio takes at once. One that starts while all are in use plays through the built-in ears.
  std::size_t effects = 64;
};

/// For `Engine::set_spatializer(OutputMode::steam, …)`, which logs the reason if it cannot start.
std::shared_ptr<Spatializer> make_steam_ears(SteamSettings settings = {});

}  // namespace knell
