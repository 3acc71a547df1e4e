#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "knell/engine.hpp"
#include "knell/scene.hpp"

namespace knell {

inline constexpr int scene_updates_per_second = 60;

/// The scene's rate, mode, voices, seed and switches, with room for all its emitters.
EngineSettings engine_settings(const Scene& scene);

struct RunOptions {
  /// The caller sets the engine's listener. There is no tour and no end: a station's timeline repeats for as long as
  /// the listener is at it, and nothing moves the listener.
  bool free_listener = false;
  bool silent = false;  ///< Things move, but no emitter, walker, body or ping starts.
  /// Runs after each `Engine::update()`, with that update's seconds.
  std::function<void(double seconds)> after_update{};
};

/// An emitter at this moment.
struct EmitterState {
  std::optional<Vec3> position{};  ///< In the world. None if it is not spatial.
  Voice voice{};                   ///< Its latest, which may have ended. Null before its first.
};

/// What the engine has measured.
struct SceneProbe {
  struct Emitter {
    std::string name{};
    std::optional<Vec3> position{};
    Propagation propagation{};           ///< No walls and no path for one that is not spatial.
    std::string why{};                   ///< One sentence on what takes most from it.
    std::vector<NoiseHeard> heard_by{};  ///< By each of the scene's hearers. Empty for one that is not spatial.
    VoiceInfo voice{};                   ///< Of its latest play.
  };
  double time = 0;
  Vec3 listener{};
  Vec3 forward{};
  Room room{};
  std::vector<Emitter> emitters{};  ///< The file's own, in its order.
};

/// Plays a scene in an engine, which it updates 60 times a second of scene time. Use it on the game's thread. Drive it
/// with `render()` and `skip_to()`, or else with `follow_clock()` while a `Device` plays the engine.
class SceneRunner {
 public:
  /// Gives the engine the scene's materials, geometry, room and ears. Make the engine from `engine_settings()`; it must
  /// outlive the runner. The runner stops its sounds and takes its geometry back when it is destroyed.
  static Result<std::unique_ptr<SceneRunner>> create(Engine& engine, Scene scene, RunOptions options = {});
  ~SceneRunner();
  SceneRunner(const SceneRunner&) = delete;
  SceneRunner& operator=(const SceneRunner&) = delete;

  /// Mixes the next frames, in the engine's channels. Returns how many: fewer than fit only at the scene's end.
  std::size_t render(std::span<float> interleaved);
  /// Mixes and discards, past the end if need be, until the engine has been updated at exactly this time.
  void skip_to(double seconds);
  /// Makes the updates that are due by the engine's clock. Call it every frame, or every few milliseconds.
  void follow_clock();

  const Scene& scene() const;
  /// Scene time, as of the last update.
  double time() const;
  /// The frame of the engine's clock at which the scene's time is 0.
  std::uint64_t first_frame() const;
  /// Its `duration`, or else its tour's. None if it ends when it falls silent.
  std::optional<double> duration() const;
  bool finished() const;

  // Stations and doors

  /// Where the tour or the listener is.
  std::optional<std::size_t> station() const;
  /// Starts the station afresh, and a tour goes on from there. A free listener's owner then puts the listener at it.
  void go_to_station(std::size_t station);
  /// Short lines for a person: the room, how each of the current station's emitters arrives, and what else it played.
  std::vector<std::string> station_figures();
  /// Of the piece of `Scene::geometry`. One that is no door is never open, and ignores `set_open()`.
  bool is_open(std::size_t piece) const;
  void set_open(std::size_t piece, bool open);

  // For drawing and measuring. Indices are those of the scene's lists.

  /// What never moves, in the world.
  std::vector<MeshTriangle> fixed_triangles() const;
  /// Doors, pieces that a timeline moves, and bodies, where they are now.
  std::vector<MeshTriangle> moving_triangles() const;
  /// Where the piece's centre is now.
  Vec3 piece_centre(std::size_t piece) const;
  /// None while it is not in the world.
  std::optional<BodyPose> body(std::size_t body) const;
  /// None while it is not walking.
  std::optional<Vec3> walker(std::size_t walker) const;
  EmitterState emitter(std::size_t emitter) const;
  /// The scene time at which a voice was to start, if it is an emitter's.
  std::optional<double> start_time(Voice voice) const;
  /// The scene time of a frame of the engine's clock.
  double time_at(std::uint64_t frame) const;
  /// When a cue that began in the last update starts: exactly, if it is an emitter's.
  double start_time(const Cue& cue) const;
  /// An emitter that is not playing is measured on the spot, which takes milliseconds.
  SceneProbe probe();

 private:
  struct Parts;
  explicit SceneRunner(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

/// Measures the scene as it stands at time 0, in an engine of its own and with nothing playing. Any thread.
Result<SceneProbe> probe_silently(const Scene& scene);

/// All the scene's geometry as it stands at time 0, for drawing without a runner.
std::vector<MeshTriangle> scene_triangles(const Scene& scene);

/// Where a level crosses a horizontal plane: the walls of a plan.
struct PlanLine {
  Vec3 from{}, to{};
  Material material = Material::standard;
};
std::vector<PlanLine> plan_lines(std::span<const MeshTriangle> triangles, float height);

}  // namespace knell
