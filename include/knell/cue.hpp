#pragma once

#include <optional>
#include <string_view>

#include "knell/category.hpp"
#include "knell/material_id.hpp"
#include "knell/math.hpp"
#include "knell/voice.hpp"

namespace knell {

/// What a hearing player would know about one sound. Category volumes and the device play no part in it.
struct Cue {
  Voice voice{};
  CueKind kind = CueKind::sound;
  Category category{};
  int priority = 0;
  std::optional<Material> material{};
  std::string_view caption{};  ///< As the game gave it, so often empty. Valid until the next update.
  std::string_view name{};     ///< The sound's name. Valid until the next update.
  float loudness = 0;          ///< RMS amplitude at the listener; 1 is full scale.
  bool began = false;          ///< It started in the last update.
  bool muffled = false;        ///< It is heard through a wall.
  bool spatial = false;        ///< If not, the rest is unset.
  Vec3 position{};             ///< Where it seems to come from (the door, if that is the way), in the game's space.
  Vec3 direction{};            ///< Towards that in the listener's frame: +X right, +Y up, -Z ahead.
  float distance = 0;          ///< Metres, along the way that it travels.
  /// Seconds at its present pitch, by which speech is paged. Both are 0 for a loop or a live sound.
  float played = 0, remaining = 0;
  Voice played_as{};              ///< What `play()` returned. A repeat or a release layer has a `voice` of its own.
  std::uint64_t start_frame = 0;  ///< On `Engine::clock()`.
};

}  // namespace knell
