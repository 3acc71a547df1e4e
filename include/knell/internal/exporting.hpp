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
  const std::set<std::filesystem::path>& files() const { return files_; }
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

/// The least that holds this depth. What has none gets 16 bits.
WavEncoding wav_encoding_for(int bits);
/// Writes a sound's own samples with its rate, channels and loop points. With no `bits`, it keeps its depth too.
Status export_wav(const Sound& sound, const std::filesystem::path& file, const ExportProgress& progress, int bits = 0);

}  // namespace knell
