#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <tuple>

#include "knell/sound.hpp"

namespace knell {

/// Lets all the sounds that name one audio file share its samples. Copies share them too. Part of knell::files.
class AudioCache {
 public:
  /// As `load_audio()`, but a file whose time and size are unchanged is decoded only once.
  Sound load(const std::filesystem::path& file, Storage storage = Storage::automatic, SoundSettings settings = {});
  /// Lets go of the files that nobody has asked for since the last call.
  void forget_unused();

 private:
  using Version = std::tuple<std::filesystem::path, std::filesystem::file_time_type, std::uintmax_t, Storage>;
  struct Entry {
    Sound sound{};
    bool is_used = false;
  };
  std::map<Version, Entry> entries_;
};

}  // namespace knell
