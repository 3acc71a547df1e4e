#pragma once

#include <QString>
#include <filesystem>
#include <functional>
#include <memory>

#include "knell/material.hpp"
#include "knell/sound_file.hpp"

namespace knell::studio {

/// All that it takes to make a sound, on any thread.
struct SoundRecipe {
  Result<SoundDesc> desc;
  std::shared_ptr<const MaterialTable> materials{};  ///< Null for the built-in ones.

  /// A sound, `.mres` or audio file as it is on disk.
  static SoundRecipe of_file(const QString& file);
  /// A long recording streams whatever its settings say, so that it starts at once.
  Sound make(const std::function<void(const std::filesystem::path&)>& on_file = {}, AudioCache* audio = nullptr) const;
  /// Tells this thread's `FilesRead` what the sound is made from.
  void note_sources() const;
  /// Refuses a file that the sound is made from.
  Status may_replace(const QString& file) const;
};

}  // namespace knell::studio
