#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "knell/acoustics.hpp"
#include "knell/contact.hpp"
#include "knell/material.hpp"
#include "knell/mesh.hpp"
#include "knell/mix.hpp"
#include "knell/output.hpp"
#include "knell/result.hpp"
#include "knell/simulation.hpp"
#include "knell/sound_file.hpp"
#include "knell/voice.hpp"

/// A `*.scene.json` file as plain data; `SceneRunner` plays one. Link `knell::scene`. Metres, seconds and Y up.
/// Every list keeps the file's order, but timelines are sorted by time.
namespace knell {

inline constexpr int scene_file_format = 1;
inline constexpr double max_scene_seconds = 24 * 3600;
inline constexpr float max_scene_distance = 1e6F;  ///< Of any coordinate or speed.
/// Of each kind: sounds, pieces of geometry, emitters, a route's points, and a timeline's actions.
inline constexpr std::size_t max_scene_items = 100000;
inline constexpr std::size_t max_scene_walkers = 1000, max_scene_stations = 1000, max_scene_hearers = 1000;

/// When something starts by itself. None: it waits for the timeline to `play` it.
using SceneStart = std::optional<double>;

/// A piece that slides or swings open and shut.
struct SceneDoor {
  Vec3 by{};                    ///< From shut to open.
  float over = 0.5F;            ///< Seconds.
  bool open = false;            ///< At the start.
  std::optional<Vec3> hinge{};  ///< A point on the upright line that it swings about.
  float degrees = 90;           ///< Of the swing, anticlockwise as seen from above.

  /// Takes the shut door to where it stands open.
  Placement opened() const {
    if (!hinge) return {.position = by};
    Placement swung = Placement::turned({0, 1, 0}, degrees * std::numbers::pi_v<float> / 180);
    swung.position = *hinge + by - swung.apply(*hinge);
    return swung;
  }
};

/// One entry of `geometry`: a box or a mesh.
struct ScenePiece {
  std::string name{};
  std::optional<MeshBox> box{};
  std::optional<MeshPiece> mesh{};
  std::string mesh_recipe{};  ///< Equal for meshes made in the same way from the same version of a file.
  std::optional<SceneDoor> door{};

  MeshBox bounds() const { return box ? *box : mesh->bounds(); }
};

struct SceneSound {
  std::string place{};  ///< Where the file first gives it, such as `sounds.coin`.
  Sound sound{};
};

struct SceneListener {
  Vec3 position{};
  Vec3 forward{0, 0, -1};
  Vec3 up{0, 1, 0};
  Vec3 velocity{};
  std::string name{};
};

/// What a hearer does when a sound starts that it hears well enough.
struct SceneAlarm {
  std::size_t emitter = 0;  ///< Plays, unless it is playing. No hearer reacts to it.
  float above_db = -25;     ///< Of `NoiseHeard::gain_db`.
  float range = 20;         ///< Metres. It does not listen to what is further off.
};

/// A place that hears but has no mix, such as a guard's ears.
struct SceneHearer {
  std::string name{};
  Vec3 position{};
  std::optional<SceneAlarm> alarm{};
};

/// Carries an emitter round a point, clockwise as seen from the tip of `axis`.
struct SceneOrbit {
  Vec3 centre{};
  Vec3 axis{0, 1, 0};
  float period = 4;  ///< Seconds. Negative goes the other way.
};

struct SceneEmitter {
  std::string name{};
  Sound sound{};
  PlayOptions options{};  ///< The emitter's own keys, `position` and `velocity` among them.
  std::string caption{};
  SceneStart start = 0.0;
  std::optional<double> every{};  ///< Seconds, in place of its sound's `repeat`.
  std::optional<SceneOrbit> orbit{};
  std::vector<ParameterValue> parameters{};  ///< Its first values.
  /// A line, counted from `options.position`, which is its first point. That of a volume is its centre.
  std::vector<Vec3> along{};

  bool loops() const { return options.loop.value_or(sound.settings().loop); }
  /// It loops, repeats or waits to be released.
  bool goes_on() const {
    return every || options.repeat || options.loop == true || sound.goes_on(options.loop != false);
  }
  /// Its own range, or else its sound's.
  DistanceCurve range() const;
};

struct SceneBody {
  std::string name{};
  BodyDesc desc{};
  SceneStart start = 0.0;  ///< Until then it is not in the world.
};

/// Footsteps along a route, on whatever ground lies under it.
struct SceneWalker {
  std::string name{};
  std::vector<Vec3> route{};  ///< At the height of the feet; at least two points.
  float speed = 1.4F;
  float stride = 0.7F;    ///< Metres from one step to the next.
  float strength = 0.4F;  ///< 0 to 1.
  bool loop = false;      ///< From the last point it walks on to the first.
  std::optional<Material> ground{};
  SceneStart start = 0.0;
  Shoe shoe = Walker{}.shoe;
  float weight = Walker{}.weight;
};

struct SceneTarget {
  enum class Kind : std::uint8_t { listener, emitter, piece, body, walker, engine };
  Kind kind = Kind::listener;
  std::size_t index = 0;  ///< In the scene's list of that kind.

  friend auto operator<=>(const SceneTarget&, const SceneTarget&) = default;
};

struct SceneAction {
  enum class Verb : std::uint8_t { move_to, move_by, turn, play, stop, open, close, ping, set, release, pause, resume };
  double time = 0;
  Verb verb = Verb::play;
  SceneTarget target{};
  Vec3 vector{};                      ///< The place, the shift or the new forward.
  double seconds = 0;                 ///< How long a move, a turn, a stop's fade or a parameter's change takes.
  ParameterValue parameter{};         ///< What is set.
  Category category{};                ///< What is paused or resumed, if the target is the engine.
  std::optional<Boundary> at_next{};  ///< It waits for this, of the emitter `of`.
  std::size_t of = 0;
};

/// One stop of a tour. Stations follow one another from time 0.
struct SceneStation {
  std::string name{};
  std::string listen_for{};
  Vec3 position{};  ///< Of the listener.
  Vec3 forward{0, 0, -1};
  double start = 0;  ///< In the tour.
  double duration = 5;
  float radius = 15;  ///< A listener who walks freely is at the nearest station that is within its radius.
  std::vector<SceneAction> timeline{};  ///< Timed from the arrival. What it plays stops when the listener leaves.
};

struct Scene {
  std::string source{};  ///< Names the scene in messages.
  std::optional<double> duration{};
  std::uint64_t seed = 1;
  int voices = 256;
  int rate = 48000;
  OutputMode mode = OutputMode::stereo;
  std::filesystem::path hrtf{};  ///< A SOFA file. Empty for the built-in ears.
  bool air = true;
  bool doppler = true;
  AcousticSettings acoustics{};
  std::optional<Room> room{};  ///< By hand, in place of measuring.
  std::optional<Mix> mix{};
  std::filesystem::path mix_file{};  ///< Empty unless the mix has a file of its own.
  MaterialTable materials{};         ///< The mix's too.
  std::vector<ScenePiece> geometry{};
  std::vector<SceneSound> sounds{};  ///< Each sound once, wherever it is given and whether or not anything plays it.
  AudioCache audio{};                ///< The files that they name.
  SceneListener listener{};
  std::vector<SceneListener> other_listeners{};  ///< The rest of `listeners`, for a split screen.
  std::vector<SceneHearer> hearers{};
  /// After the file's own comes one, not spatial, for each key of `sounds` that a timeline plays.
  std::vector<SceneEmitter> emitters{};
  std::size_t listed_emitters = 0;  ///< How many are the file's own.
  std::vector<SceneBody> bodies{};
  std::vector<SceneWalker> walkers{};
  std::vector<SceneAction> timeline{};
  std::vector<SceneStation> stations{};
  std::vector<std::string> warnings{};
};

// Reading loads the meshes. A sound that cannot load is no error here: it keeps its own, for `preload_sounds()`.
// Meshes and audio files that have not changed are taken from `earlier`, so an editor can read again after every
// change. With a game's own `load_audio`, no codec is linked. Any thread.

Result<Scene> load_scene(const std::filesystem::path& file, const Scene* earlier = nullptr,
                         const AudioLoader& load_audio = load_with_codecs);
/// `text` is what `file` holds, or will: the file is not read, but names the scene and anchors its paths.
Result<Scene> parse_scene(std::string_view text, const std::filesystem::path& file, const Scene* earlier = nullptr,
                          const AudioLoader& load_audio = load_with_codecs);
/// An OBJ, glTF or GLB file as a scene with no sounds, and the listener standing on a floor with room around.
Result<Scene> load_level(const std::filesystem::path& file, Space::Up up = Space::Up::y);
/// Whichever the name says, with all its sounds made. Only a level takes `up`.
Result<Scene> load_scene_or_level(const std::filesystem::path& file, std::optional<Space::Up> up = {},
                                  const AudioLoader& load_audio = load_with_codecs);
/// True for a name that ends in `.scene.json`, in any letter case.
bool is_scene_file_name(const std::filesystem::path& file);

/// Makes every sound's samples. The error is that of the first sound that cannot load.
Status preload_sounds(const Scene& scene);
/// Its `duration`, or else its tour's. None if it ends when it falls silent.
std::optional<double> scene_length(const Scene& scene);
/// When the first emitter or walker starts. 0 if none does.
double first_sound_time(const Scene& scene);
/// Names something that would sound for ever, in a scene that has no length.
std::optional<std::string> endless_part(const Scene& scene);

}  // namespace knell
