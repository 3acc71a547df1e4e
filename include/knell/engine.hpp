#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "knell/acoustics.hpp"
#include "knell/bus.hpp"
#include "knell/category.hpp"
#include "knell/contact.hpp"
#include "knell/cue.hpp"
#include "knell/geometry.hpp"
#include "knell/listener.hpp"
#include "knell/log.hpp"
#include "knell/output.hpp"
#include "knell/sound.hpp"
#include "knell/space.hpp"
#include "knell/voice.hpp"

namespace knell {

class MaterialTable;
class Physics;
class Spatializer;
struct MaterialDesc;
struct Mix;

inline constexpr int min_output_rate = 8000, max_output_rate = 192000;
inline constexpr int max_voices = 4096;
inline constexpr int max_emitters = 1 << 20;
inline constexpr double longest_update = 60;  ///< Seconds. A longer update counts as this.

/// A value outside its range is clamped, with a warning.
struct EngineSettings {
  int rate = 48000;
  OutputMode mode = OutputMode::stereo;
  int voices = 256;      ///< The most sounds mixed at once.
  int emitters = 16384;  ///< The most sounds playing at once, heard or not.
  std::uint64_t seed = 1;
  Space space{};
  bool air = true;  ///< Distance dulls a sound.
  bool doppler = true;
  LogCallback log{};  ///< Default: standard error.
};

/// Turns a category down as far as another is loud.
struct Ducking {
  Category by = Category::voice;
  float depth_db = 12;
  float attack = 0.05F;  ///< Seconds to go down.
  float release = 0.5F;  ///< Seconds to come back.
};

/// The audio engine. Call it from one thread, the game's, except where a function says otherwise. Changes take effect
/// together at the next `update()`. Fades are in seconds; 0 is a glide just long enough not to click. A number that is
/// not finite is ignored, with one warning.
class Engine {
 public:
  explicit Engine(EngineSettings settings = {});
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // Every frame

  void set_listener(const Listener& listener);
  /// Makes the engine 2D, until the next `set_listener()`.
  void set_view(const View2D& view);
  /// The last listener set, with `forward` and `up` filled in.
  Listener listener() const;
  /// Split screen: listener 0 to 3. Calls that name no listener are for the first.
  ListenerHandle listener_at(std::size_t index);
  std::size_t listener_count() const;
  /// From 1 to `max_listeners`. New ones start where the first is.
  void set_listener_count(std::size_t count);
  /// A floating origin: adds `offset` to every position that knell holds. Call it before giving any of the new ones.
  void shift_origin(Vec3 offset);
  /// What the last update added to every position, whether it was told to or noticed that the game had.
  Vec3 origin_shift() const;
  void update(double seconds);

  // Voices

  /// Null if nothing will play: no sound, too soon after its last play, or every emitter is taken.
  Voice play(const Sound& sound, const PlayOptions& options = {});
  /// Makes the sound's samples now, and logs its error or warnings.
  Status preload(const Sound& sound);
  void stop(Voice voice, float fade = 0, const When& when = {});
  /// Ends its repeats and leaves its loops, plays what is left, and starts its `on_release` layers.
  void release(Voice voice, const When& when = {});
  void pause(Voice voice);
  void resume(Voice voice);
  void seek(Voice voice, double seconds);
  /// Seconds into the sound, as of the last update.
  double playback_position(Voice voice) const;
  /// True from `play()` until it ends: while it waits to start, is paused, is inaudible or fades out, too.
  bool is_playing(Voice voice) const;
  bool is_paused(Voice voice) const;
  /// The voices that ended in the last update, for whatever reason.
  std::span<const Voice> ended() const;
  void set_volume(Voice voice, float gain, float fade = 0);
  void set_pitch(Voice voice, float pitch, float fade = 0);
  void set_pan(Voice voice, float pan, float fade = 0);
  /// Moves a voice that was played with a position.
  void set_position(Voice voice, Vec3 position);
  void set_velocity(Voice voice, std::optional<Vec3> velocity);
  void set_cone(Voice voice, const std::optional<Cone>& cone);
  /// Muffles it as a wall that passes this share (0 to 1) would, in place of the level's own walls and ways.
  void set_muffling(Voice voice, std::optional<float> transmission);

  /// The beats and markers that came within about two updates of being heard in the last update, each once, in order.
  std::span<const MarkerEvent> markers() const;
  /// Those that are playing, in the order that they were played.
  std::vector<Voice> voices() const;
  /// For a voice that ended lately it says why, and for a null one why the last `play()` was refused.
  VoiceInfo inspect(Voice voice) const;
  /// A voice's state as of the last update, for a saved game. Empty if it has ended.
  std::vector<std::byte> save(Voice voice) const;
  /// Goes on from there with the same variation, pitch and frame. It fails if the sound has other parts.
  Result<Voice> restore(const Sound& sound, std::span<const std::byte> state);

  // Parameters, which the curves of sounds and buses follow. Each is 0 until it is set.

  /// It moves evenly to `value` over `seconds`.
  void set_parameter(const Parameter& parameter, float value, float seconds = 0, const When& when = {});
  /// A voice's own value wins over the engine's.
  void set_parameter(Voice voice, const Parameter& parameter, float value, float seconds = 0, const When& when = {});
  /// Where it has got to. `speed` and `indoors` are measured only for a voice whose curves follow them.
  float parameter(const Parameter& parameter) const;
  float parameter(Voice voice, const Parameter& parameter) const;

  // Categories. `Category::master` stands for all of them, and any other for its children too.

  /// Its filters and effects.
  Bus bus(Category category);
  /// Glides to a mix in place of the last one, and adds its materials. On an error nothing changes.
  Status set_mix(const Mix& mix);
  void set_volume(Category category, float gain, float fade = 0);
  float volume(Category category) const;
  /// The player's own setting, which multiplies the game's `set_volume()`.
  void set_player_volume(Category category, float gain);
  void set_muted(Category category, bool muted);
  void stop(Category category, float fade = 0);
  /// Pausing the master spares `Category::ui`, so that the menu keeps sounding.
  void pause(Category category);
  void resume(Category category);
  /// The master's pitch spares `Category::ui` too.
  void set_pitch(Category category, float pitch, float fade = 0);
  /// Two poles. None turns it off.
  void set_low_pass(Category category, std::optional<float> cutoff_hz, float fade = 0);
  /// Replaces the category's ducking by `ducking.by`; a depth of 0 removes it.
  void set_ducking(Category category, const Ducking& ducking);
  /// In place of the bus's effects. Null removes them. The engine lets go of an old effect in a later update, once the
  /// audio thread has.
  void set_effect(Category category, std::shared_ptr<Effect> effect);
  Level level(Category category) const;
  /// Those under the master, built-in ones first.
  std::vector<Category> categories() const;

  // The world

  const MaterialTable& materials() const;
  /// Replaces the material of that name, or adds one.
  Material set_material(MaterialDesc material);
  /// What sound meets, in the game's space. Null is an open field.
  void set_geometry(std::shared_ptr<const Geometry> geometry);
  const Geometry* geometry() const;
  /// Switches, the ray budget, rooms set by hand, and what has been measured.
  Acoustics& acoustics();
  /// The voice's walls, way and room. Empty for one that is not placed in the level.
  Propagation propagation(Voice voice);
  /// Contacts, breaks and footsteps; see `knell/physics.hpp`.
  Physics& physics();
  /// Any thread. Plays both materials.
  void impact(const Impact& impact);

  // What is heard

  /// One for each sound that reaches the listener, as of the last update.
  std::span<const Cue> cues();
  /// The cues that began in the last update, and those of sounds that began out of earshot.
  std::span<const Cue> began();
  VoiceStats stats() const;

  // Output

  void set_mode(OutputMode mode);
  OutputMode mode() const;
  /// What `OutputMode::hrtf` uses in place of the built-in ears, or `OutputMode::custom` or `steam` uses. Null puts the
  /// default back. If it cannot start, the reason is logged and the built-in ears carry on.
  void set_spatializer(OutputMode mode, std::shared_ptr<Spatializer> spatializer);
  void set_air(bool on);
  void set_doppler(bool on);
  /// Brings loud and quiet sounds closer together, for quiet rooms.
  void set_narrow_range(bool on);
  /// The highest true peak of the output. With none, its samples still stay within ±1.
  void set_ceiling(std::optional<float> true_peak_db);
  void add_tap(std::shared_ptr<OutputTap> tap);
  void remove_tap(const OutputTap* tap);
  /// With no device at all, as on a server: each update mixes its own seconds, and only taps hear them.
  void set_mix_in_update(bool on);

  // Any thread

  int rate() const;
  /// What the mode needs.
  int channels() const;
  const Space& space() const;
  /// Frames rendered so far.
  std::uint64_t clock() const;
  void log(LogLevel level, std::string_view message);

  /// The audio thread's one call; it never locks, allocates, frees or waits. Fills `interleaved` with whole frames of
  /// 1 to 8 channels, whatever the mode. The default is the channel count of the mode that the engine began with.
  void render(std::span<float> interleaved, int channels = 0);
  /// Game thread, with no audio thread: updates and renders in turn, so that any length is safe for streams.
  void render_offline(std::span<float> interleaved, int channels = 0);

  /// Decodes ahead for streams, and warns if sounds have waited a second for an update. A thread that calls this
  /// every few milliseconds takes the decoding off `update()`, between `set_serviced(true)` and `(false)`.
  /// Threads that call it at once take different files, so a spare one keeps a slow file from starving the rest.
  void service();
  /// While the engine `is_idle()` those threads may sleep. The update that ends that first calls `wake`.
  void set_serviced(bool serviced, void (*wake)(Engine&) = nullptr);
  /// Any thread. True if the last update left no voice playing, paused or fading out.
  bool is_idle() const;

 private:
  friend class ListenerHandle;
  friend class Bus;
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace knell
