#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "knell/files.hpp"
#include "knell/log.hpp"
#include "knell/mix.hpp"
#include "knell/result.hpp"
#include "knell/sound.hpp"

namespace knell {

class Engine;

struct LibraryOptions {
  const MaterialTable* materials = nullptr;   ///< Null for the built-in materials. It must outlive the library.
  LogCallback log{};                          ///< Told of each sound that fails to load or reload.
  AudioLoader load_audio = load_with_codecs;  ///< Null reads no audio file.
  /// Is given the folder's mix, now and after each edit. Its materials stand for `materials`, and its log for an unset
  /// `log`. It must outlive the library.
  Engine* engine = nullptr;
};

/// Every sound file, `.mres` file and audio file in and under a folder, preloaded. `ui/click.sound.json` is called
/// `ui/click`, and hides a `ui/click.wav`. A `*.mix.json` in the folder itself is loaded too.
/// For the game thread. Part of knell::data.
class SoundLibrary {
 public:
  explicit SoundLibrary(std::filesystem::path folder, LibraryOptions options = {});
  ~SoundLibrary();
  SoundLibrary(SoundLibrary&&) noexcept;
  SoundLibrary& operator=(SoundLibrary&&) noexcept;

  /// Fails if the folder cannot be read, or with the mix or the first sound whose file is faulty now.
  Status status() const;
  /// The last good one.
  const std::optional<Mix>& mix() const;
  /// In order.
  std::vector<std::string> names() const;
  bool contains(std::string_view name) const;
  /// In any letter case. An unknown name gives a failed sound, which comes alive if its file appears. Allocates nothing
  /// for a name that it has met.
  Sound operator[](std::string_view name);

  /// Looks at every file and reloads what changed; copies of a sound follow. A faulty edit or a deleted file keeps the
  /// last good sound. Returns the names that were loaded anew.
  std::vector<std::string> reload();
  /// The same, spread over calls: it looks at no more than `most_files`, going on from where it stopped. Call it every
  /// frame.
  std::vector<std::string> poll(std::size_t most_files = 32);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace knell
