#include "files/file_model.hpp"

#include <QMimeData>
#include <QSet>
#include <QUrl>
#include <algorithm>

#include "widgets/controls.hpp"

namespace knell::studio {

void FileModel::show(std::vector<FolderEntry> entries, bool flat, const QString& search) {
  const QStringList words = search.split(' ', Qt::SkipEmptyParts);
  beginResetModel();
  entries_ = std::move(entries);
  flat_ = flat || !words.empty();
  children_.assign(entries_.size() + 1, {});
  rows_.assign(entries_.size(), -1);
  for (std::size_t place = 0; place < entries_.size(); ++place) {
    const FolderEntry& each = entries_[place];
    const auto has = [path = QStringView{each.path}.mid(folder_.size())](const QString& word) {
      return path.contains(word, Qt::CaseInsensitive);
    };
    if ((flat_ && each.kind == FileKind::folder) || !std::ranges::all_of(words, has)) continue;
    std::vector<int>& siblings = children_[flat_ ? 0 : each.parent + 1];
    rows_[place] = static_cast<int>(siblings.size());
    siblings.push_back(static_cast<int>(place));
  }
  endResetModel();
}

QModelIndex FileModel::index_at(int place) const {
  return place < 0 || rows_[place] < 0 ? QModelIndex{} : createIndex(rows_[place], 0, static_cast<quintptr>(place));
}

QModelIndex FileModel::index_of(const QString& path) const {
  const auto found = std::ranges::find(entries_, path, &FolderEntry::path);
  return index_at(found == entries_.end() ? -1 : static_cast<int>(found - entries_.begin()));
}

QStringList FileModel::paths_of(QModelIndexList indexes) const {
  std::ranges::sort(indexes, {}, &QModelIndex::internalId);
  QStringList paths;
  for (const QModelIndex& each : indexes) paths << entry(each).path;
  return paths;
}

QItemSelection FileModel::selection_of(const QStringList& paths) const {
  const QSet<QString> wanted{paths.begin(), paths.end()};
  QItemSelection selection;
  for (int place = 0; !wanted.empty() && place < std::ssize(entries_); ++place) {
    if (rows_[place] < 0 || !wanted.contains(entries_[place].path)) continue;
    const QModelIndex at = index_at(place);
    // Qt's cost grows as the square of the number of ranges.
    const bool joins = !selection.empty() && selection.back().bottomRight() == at.siblingAtRow(at.row() - 1);
    selection.append({joins ? QModelIndex{selection.takeLast().topLeft()} : at, at});
  }
  return selection;
}

QMimeData* FileModel::mimeData(const QModelIndexList& indexes) const {
  QList<QUrl> urls;
  for (const QString& path : paths_of(indexes)) urls << QUrl::fromLocalFile(path);
  auto* dragged = new QMimeData;
  dragged->setUrls(urls);
  return dragged;
}

const std::vector<int>& FileModel::children(const QModelIndex& parent) const {
  return children_[parent.isValid() ? parent.internalId() + 1 : 0];
}

QModelIndex FileModel::index(int row, int column, const QModelIndex& parent) const {
  return row >= 0 && row < rowCount(parent) && column == 0 ? index_at(children(parent)[row]) : QModelIndex{};
}

QModelIndex FileModel::parent(const QModelIndex& child) const {
  return index_at(flat_ || !child.isValid() ? -1 : entry(child).parent);
}

int FileModel::rowCount(const QModelIndex& parent) const { return static_cast<int>(children(parent).size()); }

QVariant FileModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  if (role == Qt::DisplayRole) return name_of_file(entry(index).path);
  if (role == Qt::ToolTipRole) return plain_tip(relative_path(entry(index)));
  return {};
}

}  // namespace knell::studio
