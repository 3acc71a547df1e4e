#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "knell/contact.hpp"
#include "knell/files.hpp"
#include "knell/result.hpp"
#include "knell/sound.hpp"
#include "knell/zzfx.hpp"

/// Sounds as data: `*.sound.json` and `.mres` files. Part of knell::data.
namespace knell {

class JsonValue;
class MaterialTable;
struct Json;
struct SoundDesc;

inline constexpr int sound_file_format = 1;
/// The most sounds that one sound may be made of, at all depths.
inline constexpr std::size_t max_sound_parts = 4096;

/// An audio file. It may also be another sound file, whose settings then stand where this sound gives none.
struct FileSource {
  std::filesystem::path path{};    ///< As written.
  std::filesystem::path folder{};  ///< What `path` is relative to. Saving elsewhere rewrites the path to suit.
  Storage storage = Storage::automatic;

  friend bool operator==(const FileSource&, const FileSource&) = default;
};

struct ImpactSource {
  std::string material = "default";
  float strength = 0.7F;  ///< From 0 to 1.
  float size = 1;         ///< Twice the size rings an octave lower.
  std::uint32_t seed = 1;
  std::optional<Vec3> box{};  ///< The full size in metres. With no `sphere` either, it has its material's usual shape.
  std::optional<float> sphere{};  ///< A radius.
  std::optional<float> mass{};
  std::optional<bool> solid{};
  std::optional<Vec3> spot{};  ///< -1 to 1 along each axis.

  friend bool operator==(const ImpactSource&, const ImpactSource&) = default;
};

/// All but `pieces` are as in `ImpactSource`.
struct BreakSource {
  std::string material = "default";
  float strength = 0.7F;
  float size = 1;
  std::uint32_t seed = 1;
  std::optional<Vec3> box{};
  std::optional<float> sphere{};
  std::optional<float> mass{};
  std::optional<bool> solid{};
  int pieces = 8;

  friend bool operator==(const BreakSource&, const BreakSource&) = default;
};

struct FootstepSource {
  std::string material = "default";  ///< The ground.
  float strength = 0.5F;             ///< From 0 to 1.
  std::uint32_t seed = 1;
  Shoe shoe = Walker{}.shoe;
  float weight = Walker{}.weight;
  std::uint32_t gait = 0;

  friend bool operator==(const FootstepSource&, const FootstepSource&) = default;
};

struct VariationsSource {
  std::vector<SoundDesc> choices;

  friend bool operator==(const VariationsSource&, const VariationsSource&);
};

struct LayersSource {
  std::vector<SoundDesc> layers;

  friend bool operator==(const LayersSource&, const LayersSource&);
};

using SoundSource =
    std::variant<ZzfxParams, FileSource, ImpactSource, FootstepSource, VariationsSource, LayersSource, BreakSource>;
/// The key of each kind of `SoundSource`, in its order.
inline constexpr std::array<std::string_view, std::variant_size_v<SoundSource>> sound_source_keys{
    "zzfx", "file", "impact", "footstep", "variations", "layers", "break"};

/// The settings that a file need not store: an impact's or a break's category is impacts, and a footstep's footsteps.
SoundSettings default_settings(const SoundSource& source);

/// A comment, tied to the value that it stands above or beside, so that it can be written back there.
struct JsonComment {
  std::string place{};  ///< Such as `zzfx.attack` or `variations[2]`. Empty for the whole document.
  std::string text{};   ///< With its `//` or `/* */`.
  bool beside = false;

  friend bool operator==(const JsonComment&, const JsonComment&) = default;
};

/// All that a sound file holds.
struct SoundDesc {
  SoundSource source{};
  /// Its `material` is not used: files name theirs. A `pitch_randomness` other than 0 replaces ZzFX's own.
  SoundSettings settings = default_settings(source);
  std::string material{};  ///< Empty for none, or for an impact's or footstep's own.
  std::string schema{};    ///< The file's `$schema`.
  std::vector<JsonComment> comments{};
  std::vector<std::string> warnings{};  ///< From reading; they pass to the sound, and are not saved.
  /// The keys of settings that are given at their default, to overrule another sound file or a variation.
  std::vector<std::string> kept_defaults{};

  friend bool operator==(const SoundDesc&, const SoundDesc&) = default;
};

// Reading. Paths inside are relative to `folder`, or to the file.

/// The text of a `*.sound.json` or `.mres` file; the content tells which. `source` names it in errors.
Result<SoundDesc> parse_sound_desc(std::string_view text, std::string_view source,
                                   const std::filesystem::path& folder = {});
/// A sound inside another document: an object, or a string that is a path or a ZzFX line. Errors go to its reader.
SoundDesc read_sound_desc(const JsonValue& value, const std::filesystem::path& folder);
/// A sound file, an `.mres` file or an audio file, which is not decoded yet; or else a ZzFX line. In UTF-8.
Result<SoundDesc> load_sound_desc(std::string_view sound, const std::filesystem::path& folder = {});
/// True for a name that ends in `.sound.json`, in any letter case.
bool is_sound_file_name(const std::filesystem::path& file);
/// True for the usual extensions of WAV, FLAC, Ogg Vorbis, Opus and MP3.
bool is_audio_file_name(const std::filesystem::path& file);
bool is_mres_file_name(const std::filesystem::path& file);
/// True if any of those three is.
bool is_playable_file_name(const std::filesystem::path& file);
/// True if `sound` is a ZzFX line, and names no file in `folder`.
bool is_line_and_no_file(std::string_view sound, const std::filesystem::path& folder = {});
/// The file's name without its folder and its `.sound.json` or other extension.
std::string sound_name(const std::filesystem::path& file);

// Writing: only what differs from the defaults, in a fixed order. Paths are made relative to `folder`, or to the file.

/// The object that stands inline in a scene.
Json sound_json(const SoundDesc& desc, const std::filesystem::path& folder = {});
/// The text of a `*.sound.json` file.
std::string write_sound_desc(const SoundDesc& desc, const std::filesystem::path& folder = {});
/// Atomic. Refuses, and leaves the file alone, if what it would write could not be read back.
Status save_sound_desc(const SoundDesc& desc, const std::filesystem::path& file);

// Making sounds. As everywhere, one that cannot load keeps its error, which `preload()` returns.

/// Lets all the sounds that name one audio file share its samples. Copies share them too.
class AudioCache {
 public:
  /// A file whose time and size are unchanged is decoded only once.
  Sound load(const std::filesystem::path& file, Storage storage, const AudioLoader& load_audio);
  /// Lets go of the files that nobody has asked for since the last call.
  void forget_unused();

 private:
  struct Entry {
    Sound sound{};
    std::optional<FileInfo> version{};
    bool is_used = false;
  };
  std::map<std::pair<std::filesystem::path, Storage>, Entry> entries_;
};

struct SoundContext {
  std::filesystem::path folder{};            ///< What a relative path given to `load_sound` is relative to.
  const MaterialTable* materials = nullptr;  ///< Null for the built-in materials. Used only during the call.
  /// Told of each file that the sound depends on, just before it is read.
  std::function<void(const std::filesystem::path&)> on_file{};
  AudioCache* audio = nullptr;                ///< Lets several calls share what they decode. Used only during the call.
  AudioLoader load_audio = load_with_codecs;  ///< Null reads no audio file.
  /// Offered each part that would be synthesised. It returns the same samples, made earlier or elsewhere, or no sound.
  std::function<Sound(const SoundSource&)> load_synthesised{};
};

Sound make_sound(const SoundDesc& desc, const SoundContext& context = {});
/// Anything that `load_sound_desc` takes.
Sound load_sound(std::string_view sound, const SoundContext& context = {});
/// The same for what is certainly a file.
Sound load_sound_file(const std::filesystem::path& file, const SoundContext& context = {});

}  // namespace knell
