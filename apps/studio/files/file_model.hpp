#pragma once

#include <QAbstractItemModel>
#include <QItemSelection>
#include <vector>

#include "files/folder_index.hpp"

namespace knell::studio {

/// A folder's entries as a tree, or its files as one flat list.
class FileModel : public QAbstractItemModel {
 public:
  explicit FileModel(QString folder) : folder_(std::move(folder)) {}

  const std::vector<FolderEntry>& entries() const { return entries_; }
  /// Only files whose path has every word of `search` are shown, and those always flat.
  void show(std::vector<FolderEntry> entries, bool flat, const QString& search);
  bool is_flat() const { return flat_; }
  const FolderEntry& entry(const QModelIndex& index) const { return entries_[index.internalId()]; }
  QModelIndex index_of(const QString& path) const;
  /// In the order of the list.
  QStringList paths_of(QModelIndexList indexes) const;
  /// Those of them that are shown.
  QItemSelection selection_of(const QStringList& paths) const;
  /// From the project's folder.
  QString relative_path(const FolderEntry& entry) const { return entry.path.mid(folder_.size() + 1); }

  QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
  QModelIndex parent(const QModelIndex& child) const override;
  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& /*parent*/ = {}) const override { return 1; }
  QVariant data(const QModelIndex& index, int role) const override;
  Qt::ItemFlags flags(const QModelIndex& index) const override {
    return QAbstractItemModel::flags(index) | Qt::ItemIsDragEnabled;
  }
  QMimeData* mimeData(const QModelIndexList& indexes) const override;

 private:
  const std::vector<int>& children(const QModelIndex& parent) const;
  QModelIndex index_at(int place) const;

  QString folder_;
  std::vector<FolderEntry> entries_;
  bool flat_ = false;
  std::vector<std::vector<int>> children_{1};  ///< The root's, then each entry's.
  std::vector<int> rows_;                      ///< Each entry's row, or -1 if it is not shown.
};

}  // namespace knell::studio
