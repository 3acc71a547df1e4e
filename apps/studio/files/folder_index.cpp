#include "files/folder_index.hpp"

#include <QCollator>
#include <QDirIterator>
#include <QSet>
#include <algorithm>

namespace knell::studio {
namespace {

void scan_into(std::vector<FolderEntry>& entries, const QString& folder, int parent, const QCollator& collator) {
  std::vector<std::pair<FolderEntry, QCollatorSortKey>> found;
  for (QDirIterator each{folder, QDir::AllEntries | QDir::NoDotAndDotDot}; each.hasNext();) {
    const QFileInfo file = each.nextFileInfo();
    const FileKind kind = file.isDir() ? FileKind::folder : kind_of(file.fileName());
    if (kind == FileKind::other || (file.isDir() && file.isSymLink())) continue;
    found.emplace_back(FolderEntry{file.filePath(), kind, parent}, collator.sortKey(file.fileName()));
  }
  std::ranges::sort(found, [](const auto& a, const auto& b) {
    const bool a_is_folder = a.first.kind == FileKind::folder, b_is_folder = b.first.kind == FileKind::folder;
    return a_is_folder != b_is_folder ? a_is_folder : a.second < b.second;
  });
  for (const auto& [entry, key] : found) {
    if (entries.size() == max_folder_entries) return;
    entries.push_back(entry);
    if (entry.kind == FileKind::folder) scan_into(entries, entry.path, static_cast<int>(entries.size()) - 1, collator);
  }
}

}  // namespace

std::vector<FolderEntry> scan_folder(const QString& folder) {
  // The "C" locale has no numeric order.
  QCollator collator{QLocale{}.language() == QLocale::C ? QLocale{QLocale::English} : QLocale{}};
  collator.setNumericMode(true);
  std::vector<FolderEntry> entries;
  scan_into(entries, folder, -1, collator);
  return entries;
}

FolderIndex::FolderIndex(QString folder, std::function<void(std::vector<FolderEntry>)> scanned)
    : folder_(std::move(folder)), scanned_(std::move(scanned)) {
  settle_.setSingleShot(true);
  settle_.setInterval(100);
  QObject::connect(&settle_, &QTimer::timeout, &settle_, [this] { rescan(); });
  QObject::connect(&watcher_, &QFileSystemWatcher::directoryChanged, &settle_, [this] {
    if (!settle_.isActive()) settle_.start();
  });
  watcher_.addPath(folder_);
  rescan();
}

void FolderIndex::outdate() {
  is_current_ = false;
  worker_.outdate();
  rescan();
}

void FolderIndex::rescan() {
  worker_.run([this](const Worker::Cancelled& /*cancelled*/) {
    return [this, entries = scan_folder(folder_)]() mutable {
      is_current_ = true;
      watch(entries);
      scanned_(std::move(entries));
    };
  });
}

void FolderIndex::watch(const std::vector<FolderEntry>& entries) {
  const QStringList watched = watcher_.directories();
  QSet<QString> gone{watched.begin(), watched.end()};
  QStringList added;
  if (!gone.remove(folder_)) added << folder_;
  for (const FolderEntry& entry : entries) {
    if (entry.kind == FileKind::folder && !gone.remove(entry.path)) added << entry.path;
  }
  if (!gone.empty()) watcher_.removePaths(gone.values());
  // A new folder may have gained files between the scan and now.
  if (!added.empty() && watcher_.addPaths(added).size() < added.size()) settle_.start();
}

}  // namespace knell::studio
