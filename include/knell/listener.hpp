#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "knell/cue.hpp"
#include "knell/geometry.hpp"
#include "knell/math.hpp"
#include "knell/room.hpp"

namespace knell {

class Engine;

inline constexpr std::size_t max_listeners = 4;

struct Listener {
  Vec3 position{};
  std::optional<Vec3> forward{};        ///< Default: -Z in knell's own space.
  std::optional<Vec3> up{};             ///< Default: the world's up.
  std::optional<Vec3> velocity{};       ///< For Doppler. Default: worked out from how the position moves.
  std::optional<Vec3> distance_from{};  ///< Third person: distances count from here, directions from `position`.
  BodyId body = 0;                      ///< The player's own body, which rays skip.
};

/// What a 2D game shows, in its own pixels. Positions use x and y in the same pixels.
struct View2D {
  float x = 0, y = 0;  ///< The corner with the lowest coordinates.
  float width = 0, height = 0;
};

/// One player of a split screen, from `Engine::listener_at()`. It is valid for as long as the engine.
class ListenerHandle {
 public:
  /// These two also make it, and all before it, listen.
  void set(const Listener& listener);
  /// Makes it 2D, until the next `set()`.
  void set_view(const View2D& view);
  /// The last that was set, with `forward` and `up` filled in.
  Listener get() const;

  /// One for each sound that reaches it, whoever that sound is mixed for, as of the last update.
  std::span<const Cue> cues();
  /// The cues that began in the last update, and those of sounds that began out of earshot.
  std::span<const Cue> began();
  Room room() const;

 private:
  friend class Engine;
  ListenerHandle(Engine& engine, std::size_t index) : engine_(&engine), index_(index) {}

  Engine* engine_;
  std::size_t index_;
};

}  // namespace knell
