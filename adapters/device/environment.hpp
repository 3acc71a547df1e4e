#pragma once

#include <filesystem>

#include "knell/engine.hpp"

namespace knell {

/// What the KNELL_* variables ask of the device itself.
struct DeviceEnvironment {
  bool audio_off = false;
  std::filesystem::path record{};
};

/// Applies the variables that concern the engine. One that makes no sense is logged and passed over.
DeviceEnvironment obey_environment(Engine& engine);

}  // namespace knell
