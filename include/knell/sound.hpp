#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "knell/category.hpp"
#include "knell/falloff.hpp"
#include "knell/material_id.hpp"
#include "knell/parameter.hpp"
#include "knell/result.hpp"
#include "knell/samples.hpp"

namespace knell {

struct ZzfxParams;

/// How deep sounds may lie within each other.
inline constexpr std::size_t max_sound_nesting = 8;
/// The most layers that one play of a sound may have, at all depths.
inline constexpr std::size_t max_sound_layers = 64;
inline constexpr double shortest_repeat = 0.01;  ///< Seconds.

/// Two times in seconds, or one.
struct Interval {
  double from = 0, to = from;

  friend bool operator==(const Interval&, const Interval&) = default;
};

/// A moment in a sound that the game is told of.
struct Marker {
  double time = 0;  ///< Seconds.
  std::string name{};
  std::string caption{};  ///< A timed subtitle, which lasts until the next.

  friend bool operator==(const Marker&, const Marker&) = default;
};

/// How settings follow parameters. Each combines with the setting of its name, except that a fixed `repeat` wins.
struct SoundCurves {
  Curves volume_db{}, blend{}, pitch{}, low_pass{}, high_pass{}, reverb_send{}, repeat{};

  friend bool operator==(const SoundCurves&, const SoundCurves&) = default;
};

/// How a sound plays unless `PlayOptions` says otherwise. Numbers are held to the ranges in `knell/setting_table.hpp`.
struct SoundSettings {
  std::string name{};  ///< Names the sound in errors.
  bool loop = false;
  std::optional<double> loop_start{};  ///< Seconds. Default: the file's own loop point, or the start.
  std::optional<double> loop_end{};    ///< Seconds. Default: the file's own loop point, or the end.
  float volume_db = 0;
  float pitch = 1;
  float pitch_randomness = 0;   ///< Each play multiplies the pitch by 1 ± this.
  float volume_randomness = 0;  ///< Each play multiplies the gain by 1 ± this.
  float min_distance = 1;       ///< Metres within which it is at full level.
  float max_distance = 100;     ///< Metres beyond which it is silent.
  Falloff falloff = Falloff::inverse;
  float radius = 0;  ///< Metres. The sound widens to both ears as the listener nears this.
  bool doppler = true;
  float reverb_send = 1;
  Category category = Category::effects;
  std::optional<int> priority{};  ///< Higher wins a voice. Default: 1 for music, voice and ui, otherwise 0.
  std::optional<Material> material{};
  std::string caption{};
  int max_copies = 0;                ///< One more than this in earshot at once stops the oldest. 0 is no limit.
  float min_gap = 0;                 ///< Seconds. A sooner play in earshot is ignored, unless 20 dB louder.
  double loop_crossfade = 0;         ///< Seconds over which the loop's end fades into its start.
  float blend = 1;                   ///< A share of power.
  double delay = 0;                  ///< Seconds.
  std::optional<Interval> trim{};    ///< The start and end of the part that plays.
  double fade_in = 0, fade_out = 0;  ///< Seconds.
  std::optional<float> low_pass{}, high_pass{};  ///< Hertz.
  bool on_release = false;                       ///< It plays when the voice is released.
  std::optional<Interval> repeat{};              ///< It plays again at random within this, until released or stopped.
  float scatter = 0;                             ///< Metres from its place within which each play or repeat falls.
  std::optional<double> bpm{};
  int beats_per_bar = 4;
  std::vector<Marker> markers{};
  SoundCurves curves{};
  bool ambix = false;    ///< Its first four channels are an AmbiX sound field. An `.amb` file needs no setting.
  bool travels = false;  ///< It arrives as late as its way is long.
  float occlusion = 1;   ///< The share of what walls and corners take that applies to it.

  bool repeats() const { return repeat || !curves.repeat.empty(); }
  friend bool operator==(const SoundSettings&, const SoundSettings&) = default;
};

enum class Storage : std::uint8_t {
  automatic,  ///< Streamed if longer than `stream_above_seconds`.
  memory,
  stream,
};
inline constexpr double stream_above_seconds = 20;

/// Something to play: cheap to copy, and safe to drop while it plays. Any thread may make or preload one.
/// Making a sound never fails outright: one that cannot load keeps its error and plays as silence.
class Sound {
 public:
  /// No sound: playing it does nothing.
  Sound() = default;

  static Sound from_samples(Samples samples, SoundSettings settings = {});
  static Sound from_decoder(DecoderFactory open, Storage storage = Storage::automatic, SoundSettings settings = {});
  /// `make` runs once, on first use or on a preload.
  static Sound generated(std::function<Result<Samples>()> make, SoundSettings settings = {});
  /// A line as the ZzFX designer writes it. Its randomness becomes the sound's `pitch_randomness`.
  static Sound zzfx(std::string_view line);
  static Sound zzfx(const ZzfxParams& params);
  /// Each play picks one, never the same twice running. The choice's own volume, pitch and randomness apply on top of
  /// `settings`, and it brings its loop points.
  static Sound variations(std::vector<Sound> choices, SoundSettings settings = {});
  /// All play together as one voice. Each keeps its own level, pitch, loop, shaping, repeats and curves.
  static Sound layers(std::vector<Sound> parts, SoundSettings settings = {});
  static Sound failed(Error error, SoundSettings settings = {});

  explicit operator bool() const { return slot_ != nullptr; }
  /// True for copies of one sound.
  friend bool operator==(const Sound&, const Sound&) = default;

  const SoundSettings& settings() const;
  /// Its variations or layers.
  std::vector<Sound> parts() const;
  /// True if it or a part repeats, has a release layer or (with `loops`) loops, and so plays until it is released.
  bool goes_on(bool loops = true) const;
  /// True if it or a part has a `bpm`.
  bool has_tempo() const;
  /// Another sound that shares these samples.
  Sound with(SoundSettings settings) const;
  /// The same, with a remark that an engine logs once when it first meets the sound.
  Sound with_warning(std::string warning) const;
  std::span<const std::string> warnings() const;
  /// Game thread. Every copy of this sound becomes `other`; voices that are playing keep what they have,
  /// except that those with curves or repeats take the new ones, if it has the same layers.
  void replace_with(const Sound& other);

  /// Makes the samples now, if they are not made yet. The error names the sound.
  Status preload() const;
  /// True once the samples are made, or have failed. A play while another thread is making them starts when they are.
  bool is_ready() const;
  /// Preloads. The loop is what would apply if the sound looped. Variations answer for their first choice.
  Result<AudioFormat> format() const;
  /// Preloads, and opens the sound's own samples: every channel, with no volume or pitch applied. For layers, they
  /// are the mix of a play that is released at once.
  Result<std::unique_ptr<Decoder>> open() const;
  /// All that `open()` gives, at once.
  Result<Samples> samples() const;
  bool is_streamed() const;

 private:
  friend struct SoundAccess;
  struct Slot;
  std::shared_ptr<Slot> slot_;
};

}  // namespace knell
