#pragma once

#include <filesystem>
#include <functional>
#include <set>

#include "knell/sound_file.hpp"

/// How the programs write sounds out without losing anybody's work. Part of knell::data.
namespace knell {

/// Notes each file that this thread reads, for as long as it lives.
class FilesRead {
 public:
  FilesRead();
  ~FilesRead();
  FilesRead(const FilesRead&) = delete;
  FilesRead& operator=(const FilesRead&) = delete;

  static void note(const std::filesystem::path& file);
  /// Notes all that a sound is made from, and decodes none of it.
  static void note_sources_of(const SoundDesc& desc);
  /// Refuses a file that was noted.
  Status may_replace(const std::filesystem::path& file) const;
  /// Also refuses any file but an export of knell's own that has not been changed since.
  Status batch_may_replace(const std::filesystem::path& file) const;
  /// Refuses a noted file as the target of `KNELL_RECORD`.
  Status may_record() const;

 private:
  FilesRead* outer_;
  std::set<std::filesystem::path> files_;
};

/// Told the share that is done, from 0 to 1. A failure ends the export.
using ExportProgress = std::function<Status(double share)>;

/// Writes a sound's own samples with its rate, channels, depth and loop points. What has no depth gets 16 bits.
Status export_wav(const Sound& sound, const std::filesystem::path& file, const ExportProgress& progress,
                  bool as_floats = false);

}  // namespace knell
