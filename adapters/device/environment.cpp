#include "environment.hpp"

#include <cstdlib>
#include <string>

#include "knell/device.hpp"
#include "knell/internal/text.hpp"

#ifdef KNELL_HAS_SOFA
#include "knell/sofa.hpp"
#endif
#ifdef KNELL_HAS_STEAM_AUDIO
#include "knell/steam.hpp"
#endif

namespace knell {
namespace {

/// Empty if it is not set. Windows's `set NAME=value && game` leaves a space on the end.
std::string environment_variable(const char* name) {
  const char* const set = std::getenv(name);
  return std::string{without_blanks(set != nullptr ? set : "")};
}

void obey_ears_variable(Engine& engine) {
  const std::string path = environment_variable("KNELL_HRTF");
  if (path.empty()) return;
#ifdef KNELL_HAS_SOFA
  static_cast<void>(use_sofa(engine, path));  // It logs its own failure.
#else
  engine.log(LogLevel::warning, "KNELL_HRTF: this build cannot read SOFA files; using the built-in ears");
#endif
  engine.set_mode(OutputMode::hrtf);
}

void obey_mode_variable(Engine& engine) {
  const std::string name = environment_variable("KNELL_MODE");
  if (name.empty()) return;
  if (const auto mode = parse_output_mode(name)) {
#ifdef KNELL_HAS_STEAM_AUDIO
    const SteamSettings steam{.sofa = environment_variable("KNELL_HRTF")};
    if (*mode == OutputMode::steam) engine.set_spatializer(*mode, make_steam_ears(steam));
#endif
    engine.set_mode(*mode);
  } else {
    engine.log(LogLevel::warning, "KNELL_MODE: " + mode.error().message);
  }
}

bool audio_variable_says_off(Engine& engine) {
  const std::string value = environment_variable("KNELL_AUDIO");
  if (equal_ignoring_case(value, "off")) return true;
  if (!value.empty() && !equal_ignoring_case(value, "on")) {
    engine.log(LogLevel::warning, "KNELL_AUDIO: \"" + value + "\" is neither on nor off");
  }
  return false;
}

}  // namespace

Status obey_simd_variable() {
  const std::string name = environment_variable("KNELL_SIMD");
  const Status limited = name.empty() ? Status{} : limit_instruction_set(name);
  return limited ? Status{} : Error{"KNELL_SIMD: " + limited.error().message};
}

DeviceEnvironment obey_environment(Engine& engine) {
  if (const Status limited = obey_simd_variable(); !limited) engine.log(LogLevel::warning, limited.error().message);
  obey_ears_variable(engine);
  obey_mode_variable(engine);
  return {.audio_off = audio_variable_says_off(engine), .record = environment_variable("KNELL_RECORD")};
}

}  // namespace knell
