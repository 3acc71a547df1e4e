#pragma once

#include <cstddef>
#include <cstdint>

#include "audio/recipe.hpp"
#include "document/place.hpp"
#include "knell/material.hpp"
#include "knell/sound_file.hpp"

namespace knell::studio {

enum class SoundKind : std::uint8_t { zzfx, impact, footstep, variations, file, layers, breakage };
/// The key that holds each kind's source.
inline constexpr std::array<std::string_view, 7> sound_kind_keys{"zzfx", "impact", "footstep", "variations",
                                                                 "file", "layers", "break"};

/// A sound in a document: a whole `*.sound.json` or `.mres` file, or one that stands inline.
class SoundPlace {
 public:
  explicit SoundPlace(Place place) : place_(std::move(place)) {}

  const Place& place() const { return place_; }
  /// For the preview. A whole file goes by its path.
  QString id() const;
  QString name() const;
  bool is_empty() const { return !place_ || place_.as<std::monostate>(); }
  bool is_mres() const;
  /// An object or a ZzFX line, rather than a path or nothing.
  bool is_inline() const;
  /// The path that it holds, made absolute; empty if it holds none.
  QString file() const;
  /// Holds the path of a sound file, which is a document of its own.
  bool is_sound_file() const { return kind_of(file()) == FileKind::sound; }
  /// The entry of a scene's `sounds` that it names, or else itself.
  SoundPlace resolved() const;
  /// There is a sound here, and not just the name of one that is kept elsewhere.
  bool is_editable() const { return !is_empty() && !is_sound_file() && resolved().place_ == place_; }

  Result<SoundDesc> read() const;
  /// Holds a copy of the sound as it is now.
  SoundRecipe recipe() const;

  SoundKind kind() const;
  /// Keeps the settings. The source becomes the first of variations or layers, and otherwise starts afresh.
  void set_kind(SoundKind kind) const;
  /// Turns a line, a bare path or a bare material into an object, whose keys can be edited one by one.
  void spell_out() const;
  /// Puts the keys in the order in which knell writes them.
  void arrange() const;

  /// Such as `loop_start`, as this kind of file spells it.
  Place setting(std::string_view key) const;
  /// These work whatever else is wrong with the sound.
  double value_of(const ZzfxParameter& which) const;
  ZzfxParams params() const;
  void set_parameter(const ZzfxParameter& which, double value) const;
  void set_params(const ZzfxParams& wanted) const;

 private:
  Place parameter(const ZzfxParameter& parameter) const;

  Place place_;
};

/// The built-in materials, and a scene's own or those of the project's mix.
MaterialTable materials_of(Document& document);

}  // namespace knell::studio
