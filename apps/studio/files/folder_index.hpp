#pragma once

#include <QFileSystemWatcher>
#include <QTimer>
#include <functional>
#include <vector>

#include "audio/worker.hpp"
#include "document/paths.hpp"

namespace knell::studio {

inline constexpr std::size_t max_folder_entries = 500'000;

struct FolderEntry {
  QString path;
  FileKind kind = FileKind::other;
  int parent = -1;  ///< Its folder's place in the list.

  friend bool operator==(const FolderEntry&, const FolderEntry&) = default;
};

/// The folders, sounds, scenes and audio files under `folder`, as a tree lists them: folders first, and "hit2" before
/// "hit10". Hidden names and links to folders are left out. It stops at `max_folder_entries`.
std::vector<FolderEntry> scan_folder(const QString& folder);

/// Scans a folder in the background, and again whenever something in it is added, removed or renamed.
class FolderIndex {
 public:
  FolderIndex(QString folder, std::function<void(std::vector<FolderEntry>)> scanned);
  /// For a change that Studio has made. A scan that began before it is never reported.
  void outdate();
  /// False from then until the next report.
  bool is_current() const { return is_current_; }

 private:
  void rescan();
  void watch(const std::vector<FolderEntry>& entries);

  QString folder_;
  std::function<void(std::vector<FolderEntry>)> scanned_;
  QFileSystemWatcher watcher_;
  QTimer settle_;
  bool is_current_ = false;
  Worker worker_;
};

}  // namespace knell::studio
