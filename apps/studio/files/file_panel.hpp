#pragma once

#include <QSet>
#include <QWidget>
#include <functional>
#include <optional>

#include "files/file_delegate.hpp"
#include "files/file_model.hpp"
#include "files/folder_index.hpp"
#include "files/thumbnails.hpp"
#include "window/workspace.hpp"

class QAbstractItemView;
class QLabel;
class QLineEdit;
class QListView;
class QMenu;
class QTreeView;

namespace knell::studio {

/// The project's folder as a tree, a list or a grid.
class FilePanel : public QWidget {
 public:
  explicit FilePanel(Workspace& workspace);
  ~FilePanel() override;

  std::optional<FolderEntry> current() const;
  /// Where a new file goes: the current folder, the current file's, or else the project's.
  QString current_folder() const;
  /// Leaves out what lies in a selected folder.
  QStringList selection() const;
  /// Files that Studio has just made count as selected at once, and show so when they are listed, unless the user has
  /// chosen others by then.
  void select(const QStringList& paths);
  /// Plays or stops the current file, if it is one that can play.
  void toggle_play();
  /// Opens a sound or a scene, and toggles an audio file.
  void activate();
  void begin_search();
  QAbstractItemView& view() const;
  const FileModel& model() const { return model_; }
  const FileDelegate& delegate() const { return delegate_; }

  /// The panel has no say in what is done to files: its owner fills their menu.
  std::function<void(QMenu&)> fill_menu;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QLayout* top_row();
  void add_view_buttons(QLayout& row);
  void adopt(QAbstractItemView& view);
  void set_view(FileView kind);
  void show_entries(std::vector<FolderEntry> entries);
  void follow_selection();
  void show_count();
  void show_menu(const QPoint& where);
  QString folder_at(QPointF where) const;
  void take_drop(const QStringList& paths, QPointF where);

  Workspace& workspace_;
  FileModel model_;
  Thumbnails thumbnails_;
  FileDelegate delegate_;
  FileView kind_of_view_ = FileView::tree;
  QLineEdit* search_;
  QTreeView* rows_;
  QListView* grid_;
  QLabel* count_;
  QSet<QString> expanded_;
  QStringList awaited_;  ///< Selected, and waiting for the scan that lists them.
  FolderIndex index_;
};

}  // namespace knell::studio
