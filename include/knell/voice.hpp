#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "knell/category.hpp"
#include "knell/falloff.hpp"
#include "knell/geometry.hpp"
#include "knell/material_id.hpp"
#include "knell/math.hpp"
#include "knell/sound.hpp"

namespace knell {

/// One playing of a sound. Safe to keep: once the voice ends, calls ignore it. Zero is null.
struct Voice {
  std::uint32_t index = 0, generation = 0;

  explicit operator bool() const { return generation != 0; }
  friend bool operator==(const Voice&, const Voice&) = default;
};

inline constexpr float min_pitch = 0.01F, max_pitch = 16;

/// A sound that points somewhere. Angles are the cone's full width.
struct Cone {
  Vec3 direction{0, 0, -1};
  float inner_degrees = 90;   ///< Full level inside this.
  float outer_degrees = 240;  ///< `outer_gain` outside this.
  float outer_gain = 0.25F;
};

inline constexpr std::size_t max_line_points = 1024;

/// A box along the axes.
struct Volume {
  Vec3 min{}, max{};
};

/// What made a sound, for captions and reports.
enum class CueKind : std::uint8_t { sound, impact, breakage, roll, slide, footstep, earcon, ping };

enum class Boundary : std::uint8_t { beat, bar, end };

/// The moment at which a play, stop, release or parameter change takes effect, to the sample. By default, at once.
struct When {
  /// It waits for the first of these in the voice `of`, from `frame` on. A loop's end is that of its present pass. If
  /// the voice has ended, there is nothing to wait for.
  std::optional<Boundary> at_next{};
  Voice of{};
  std::uint64_t frame = 0;  ///< On `Engine::clock()`.
};

/// Whatever is left unset comes from the sound's own settings.
struct PlayOptions {
  std::optional<Vec3> position{};  ///< None: not spatial.
  std::optional<Vec3> velocity{};  ///< For Doppler. Default: worked out from how the position moves.
  float volume = 1;                ///< A gain, on top of the sound's own volume.
  float pitch = 1;                 ///< A factor, on top of the sound's own pitch.
  float pan = 0;                   ///< -1 (left) to 1, for a sound that is not spatial.
  std::optional<bool> loop{};
  float fade_in = 0;              ///< Seconds.
  double offset = 0;              ///< Seconds into the sound to start from.
  std::uint64_t start_frame = 0;  ///< On `Engine::clock()`. A frame that has passed plays at once, whole.
  bool paused = false;
  /// The position is in the listener's frame (metres; +X right, +Y up, -Z ahead), and no wall comes between.
  bool ride_with_listener = false;
  std::optional<float> min_distance{};
  std::optional<float> max_distance{};
  std::optional<Falloff> falloff{};
  std::optional<float> radius{};
  std::optional<bool> doppler{};
  std::optional<Cone> cone{};
  std::optional<float> reverb_send{};
  std::optional<Category> category{};
  std::optional<int> priority{};
  BodyId body = 0;  ///< The body that makes the sound, which does not muffle it.
  CueKind kind = CueKind::sound;
  std::optional<Material> material{};
  std::string_view caption{};  ///< Copied.
  std::optional<Interval> repeat{};
  std::span<const ParameterValue> parameters{};  ///< Its own first values. Copied.
  When when{};
  std::optional<bool> travels{};
  std::optional<float> occlusion{};
  /// A line that it lies along, or else a box that it fills, counted from `position` if there is one. Copied.
  std::span<const Vec3> along{};
  std::optional<Volume> within{};
  std::size_t listener = 0;  ///< Whom it rides with, in a split screen.
};

/// A beat or a marker that is about to be heard.
struct MarkerEvent {
  enum class Kind : std::uint8_t { beat, bar, marker };  ///< A bar stands for its first beat.

  Voice voice{};
  Kind kind = Kind::marker;
  std::string_view name{}, caption{};  ///< A marker's. Valid until the next update.
  std::int64_t bar = 0;                ///< A beat's, from 0 at the sound's start.
  int beat = 0;                        ///< Within its bar, from 0.
  std::uint64_t frame = 0;             ///< On `Engine::clock()`.
  double seconds = 0;  ///< Until it is rendered; `Device::latency()` follows that. Negative after a stalled frame.
};

/// All about one voice, to find out why it cannot be heard.
struct VoiceInfo {
  struct Stage {
    std::string_view name{};  ///< Lasts as long as the program.
    float gain_db = 0;        ///< -200 is silence.
  };

  bool playing = false;  ///< If not, only `why` is set.
  bool mixed = false;
  std::string name{};  ///< Its sound's.
  Category category{};
  std::optional<Vec3> position{};
  double time = 0;                           ///< As `Engine::playback_position()`.
  std::vector<ParameterValue> parameters{};  ///< Its own, and those that its curves follow.
  std::vector<Stage> stages{};               ///< From its samples to the output.
  float gain_db = 0;                         ///< Their sum.
  std::string why{};                         ///< One sentence that names what takes most from it.
};

struct VoiceStats {
  int playing = 0;  ///< Now, heard or not.
  int mixed = 0;    ///< Now.
  int peak_mixed = 0;
  std::uint64_t started = 0;
  std::uint64_t stolen = 0;   ///< Lost its voice to another sound.
  std::uint64_t dropped = 0;  ///< Never got one.
};

}  // namespace knell
