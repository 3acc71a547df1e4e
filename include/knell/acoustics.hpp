#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "knell/falloff.hpp"
#include "knell/geometry.hpp"
#include "knell/material_id.hpp"
#include "knell/math.hpp"
#include "knell/room.hpp"

/// Walls, ways round and rooms. Points and directions are in the game's space; plain lengths are metres.
namespace knell {

inline constexpr int min_ray_budget = 64;

struct AcousticSettings {
  bool occlusion = true;  ///< Walls muffle.
  bool paths = true;      ///< A hidden sound comes round through openings.
  bool reverb = true;
  bool echoes = true;
  int ray_budget = 1024;   ///< The most rays an update, apart from settling, first checks and the game's questions.
  float reverb_scale = 1;  ///< A gain on every room's tail, from 0 to 4.
  /// For a recording, where no frame waits: all of settling is done in one update, which then takes milliseconds.
  bool settle_at_once = false;
  /// No concession to play: rooms at their true gain, walls with their real transmission loss, and every sound travels.
  bool physical = false;

  friend bool operator==(const AcousticSettings&, const AcousticSettings&) = default;
};

struct Wall {
  Material material = Material::standard;
  float thickness = 0;  ///< Along the straight line.
};

/// The shortest way through air, straight or not.
struct Path {
  float length = 0;
  Vec3 direction{};            ///< Along its first leg, from the listener.
  std::vector<Vec3> points{};  ///< The bends, from the listener outward.
};

/// All that is known of how a point is heard.
struct Propagation {
  std::vector<Wall> walls{};  ///< On the straight line, from the listener outward; at most eight.
  float transmission = 1;     ///< The straight line's gain, before its low-pass.
  std::optional<Path> path{};
  Room room{};  ///< Round the point itself, without openings or echoes.
};

/// How a sound at some point would reach the listener.
struct Hearing {
  float gain = 1;        ///< Distance, walls and bends together.
  float cutoff_hz = 0;   ///< The low-pass that walls and bends add; 18 kHz is none.
  Vec3 position{};       ///< Where it would seem to come from.
  Vec3 direction{};      ///< From the listener towards that.
  float distance = 0;    ///< Along the way that it travels.
  bool muffled = false;  ///< It comes through a wall.
  bool round_corner = false;
};

/// Something that characters may hear. It need not be playing.
struct Noise {
  Vec3 position{};
  BodyId body = 0;  ///< That makes it, and so does not muffle it.
};

/// A place that only asks, such as a guard's ears.
struct Hearer {
  Vec3 position{};
  BodyId body = 0;
};

struct NoiseHeard {
  /// All that arrives in the 1 kHz octave, reverb included, against the same noise 1 m away in the open.
  float gain_db = -200;
  Vec3 direction{};      ///< From the hearer towards where it seems to come from: the door, if that is the way.
  float distance = 0;    ///< Along the way that it travels.
  bool muffled = false;  ///< It comes through a wall.
};

struct DebugLine {
  enum class Kind : std::uint8_t {
    clear,    ///< From the listener to a sound in sight.
    muffled,  ///< From the listener to a sound behind walls.
    way,      ///< One leg of a way round.
    echo,     ///< From the listener to a wall that answers.
    opening,  ///< From one side of an opening to the other.
  };
  Vec3 from{}, to{};
  Kind kind = Kind::clear;
  float strength = 1;  ///< The gain that it carries, 0 to 1.
};

struct RayStats {
  std::uint64_t total = 0;  ///< All that were cast for the mix and by `propagation()`.
  int last_update = 0;      ///< In it and the job before it, settling and new sounds' first checks included.
  int peak_per_update = 0;  ///< The most of those.
};

/// The amplitude, 0 to 1, that passes in a straight line from `source`, made by `body`, to `listener`.
using WallQuery = std::function<float(Vec3 listener, Vec3 source, BodyId body)>;

class AcousticModel;

/// What `Engine::acoustics()` returns. Call it from the game's thread, except for `run_job()` and `heard_by()`.
class Acoustics {
 public:
  explicit Acoustics(AcousticModel& model) : model_(model) {}
  Acoustics(const Acoustics&) = delete;
  Acoustics& operator=(const Acoustics&) = delete;

  const AcousticSettings& settings() const;
  /// Numbers are brought into their ranges.
  void set_settings(const AcousticSettings& settings);
  /// Stands in for the listener's measured room. None goes back to measuring.
  void set_room(const std::optional<Room>& room);
  void set_room(RoomPreset preset) { set_room(preset_room(preset)); }
  /// Stands in for the rays that find walls, with or without geometry. It is called where rays are cast. Null goes
  /// back to the rays.
  void set_wall_query(WallQuery query);

  /// Leaves the budgeted rays to `run_job()`. `update()` then casts only for new sounds and to settle, and never waits
  /// for a job. The geometry and the wall query must allow calls from two threads at once.
  void set_job_mode(bool on);
  /// Any thread, once after each update. Its results are heard from the next update that finds it finished.
  void run_job();

  /// A listener's room, as of the last update.
  Room room(std::size_t listener = 0) const;
  /// How loud a point's first arrival is at a listener and by which way, with nothing playing.
  Hearing hear(Vec3 position, const DistanceCurve& curve = {}, BodyId body = 0, std::size_t listener = 0) const;
  /// Writes how each hearer hears a noise. It needs no listener and no update, may be called from any thread, and never
  /// changes what is rendered. The first question about a place takes milliseconds, as it does for `hear()`.
  void heard_by(const Noise& noise, std::span<const Hearer> hearers, std::span<NoiseHeard> answers) const;
  /// Searches as hard as settling does and measures the point's room, which takes milliseconds: it is for tools.
  Propagation propagation(Vec3 position, BodyId body = 0);
  /// For every sound in earshot, and the room's echoes and openings.
  std::vector<DebugLine> debug_lines() const;
  RayStats rays() const;

 private:
  AcousticModel& model_;
};

}  // namespace knell
