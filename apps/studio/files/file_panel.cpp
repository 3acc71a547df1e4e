#include "files/file_panel.hpp"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QFileInfo>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QMenu>
#include <QScrollBar>
#include <QToolButton>
#include <QTreeView>

#include "files/dropping.hpp"
#include "files/file_operations.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {

FilePanel::FilePanel(Workspace& workspace)
    : workspace_(workspace),
      model_(workspace.folder()),
      thumbnails_([this] { view().viewport()->update(); }),
      delegate_(model_, thumbnails_, workspace.preview()),
      search_(new QLineEdit),
      rows_(new QTreeView),
      grid_(new QListView),
      count_(qt::plain_label()),
      index_(workspace.folder(), [this](std::vector<FolderEntry> entries) {
        if (entries != model_.entries() || entries.empty()) show_entries(std::move(entries));
        select(std::exchange(awaited_, {}));
      }) {
  search_->setAccessibleName(tr("Search"));
  search_->setPlaceholderText(tr("Search (Ctrl+F)"));
  search_->setClearButtonEnabled(true);
  search_->installEventFilter(this);
  connect(search_, &QLineEdit::textChanged, this, [this] {
    show_entries(model_.entries());
    view().scrollTo(view().currentIndex());
  });
  rows_->setHeaderHidden(true);
  rows_->setUniformRowHeights(true);
  rows_->setIndentation(14);
  QPalette branches;  // The delegate marks the selection, so the style's own bar must not show beside it.
  branches.setColor(QPalette::Highlight, Qt::transparent);
  rows_->setPalette(branches);
  connect(rows_, &QTreeView::expanded, this,
          [this](const QModelIndex& index) { expanded_ << model_.entry(index).path; });
  connect(rows_, &QTreeView::collapsed, this,
          [this](const QModelIndex& index) { expanded_.remove(model_.entry(index).path); });
  grid_->setViewMode(QListView::IconMode);
  grid_->setMovement(QListView::Static);
  grid_->setResizeMode(QListView::Adjust);
  grid_->setUniformItemSizes(true);
  grid_->setSpacing(FileDelegate::grid_gap);
  count_->setForegroundRole(QPalette::PlaceholderText);

  auto* column = new QVBoxLayout{this};
  column->setContentsMargins(6, 2, 2, 2);
  column->setSpacing(4);
  column->addLayout(top_row());
  QHBoxLayout* second = row_of({search_}, 2);
  add_view_buttons(*second);
  column->addLayout(second);
  adopt(*rows_);
  adopt(*grid_);
  column->addWidget(count_);
  connect(&workspace, &Workspace::files_changed, this, [this] { index_.outdate(); });
  connect(&workspace, &Workspace::selection_requested, this, &FilePanel::select);
  connect(&workspace.preview(), &Preview::changed, this, [this] { view().viewport()->update(); });
  set_view(kind_of_view_);
}

// The views go before the model and the delegate that they use.
FilePanel::~FilePanel() {
  delete rows_;
  delete grid_;
}

QLayout* FilePanel::top_row() {
  return row_of({text_button(icon(Glyph::add), tr("New sound"), tr("Make a ZzFX sound (Ctrl+N)"),
                             [this] { create_sound(workspace_, current_folder()); }),
                 text_button({}, tr("New scene"), tr("Make a scene (Ctrl+Shift+N)"),
                             [this] { create_scene(workspace_, current_folder()); }),
                 text_button({}, tr("Mixer"), tr("Buses, loudness and materials (Ctrl+Shift+M)"),
                             [this] { open_mixer(workspace_); }),
                 nullptr},
                2);
}

void FilePanel::add_view_buttons(QLayout& row) {
  kind_of_view_ = static_cast<FileView>(std::clamp(workspace_.settings().value("file_view").toInt(), 0, 2));
  auto* group = new QButtonGroup{this};
  for (const auto& [view, glyph, name] : {std::tuple{FileView::tree, Glyph::tree, tr("Tree")},
                                          {FileView::list, Glyph::list, tr("List")},
                                          {FileView::grid, Glyph::grid, tr("Grid")}}) {
    QToolButton* button = icon_button(glyph, name, name, [this, chosen = view] { set_view(chosen); });
    button->setCheckable(true);
    button->setChecked(view == kind_of_view_);
    group->addButton(button);
    row.addWidget(button);
  }
}

void FilePanel::adopt(QAbstractItemView& view) {
  view.setAccessibleName(tr("Files"));
  view.setFrameShape(QFrame::NoFrame);
  view.setItemDelegate(&delegate_);
  view.setEditTriggers(QAbstractItemView::NoEditTriggers);
  view.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  view.setContextMenuPolicy(Qt::CustomContextMenu);
  view.setSelectionMode(QAbstractItemView::ExtendedSelection);
  view.setDragDropMode(QAbstractItemView::DragOnly);
  accept_files(*view.viewport(), [this](const QStringList& paths, QPointF at) { take_drop(paths, at); });
  view.installEventFilter(this);
  view.viewport()->installEventFilter(this);
  connect(&view, &QAbstractItemView::doubleClicked, this, [this] { activate(); });
  connect(&view, &QWidget::customContextMenuRequested, this, &FilePanel::show_menu);
  layout()->addWidget(&view);
}

QAbstractItemView& FilePanel::view() const {
  return kind_of_view_ == FileView::grid ? static_cast<QAbstractItemView&>(*grid_) : *rows_;
}

void FilePanel::set_view(FileView kind) {
  const QStringList selected = selection();
  kind_of_view_ = kind;
  workspace_.settings().setValue("file_view", static_cast<int>(kind));
  delegate_.set_view(kind);
  for (QAbstractItemView* each : std::initializer_list<QAbstractItemView*>{rows_, grid_}) {
    each->setModel(each == &view() ? &model_ : nullptr);
    each->setVisible(each == &view());
  }
  connect(view().selectionModel(), &QItemSelectionModel::selectionChanged, this, &FilePanel::follow_selection,
          Qt::UniqueConnection);
  show_entries(model_.entries());
  select(selected);
}

void FilePanel::show_entries(std::vector<FolderEntry> entries) {
  const QStringList awaited = std::exchange(awaited_, {}), selected = selection();
  const std::optional<FolderEntry> before = current();
  const int scrolled = view().verticalScrollBar()->value();
  model_.show(std::move(entries), kind_of_view_ != FileView::tree, search_->text());
  rows_->setRootIsDecorated(!model_.is_flat());
  for (const QString& folder : QSet<QString>{model_.is_flat() ? QSet<QString>{} : expanded_})
    rows_->expand(model_.index_of(folder));
  if (before) view().selectionModel()->setCurrentIndex(model_.index_of(before->path), QItemSelectionModel::NoUpdate);
  view().selectionModel()->select(model_.selection_of(selected), QItemSelectionModel::Select);
  view().doItemsLayout();
  view().verticalScrollBar()->setValue(scrolled);
  awaited_ = awaited;
  show_count();
}

void FilePanel::follow_selection() {
  awaited_.clear();
  show_count();
}

void FilePanel::show_count() {
  const auto files =
      std::ranges::count_if(model_.entries(), [](const auto& entry) { return entry.kind != FileKind::folder; });
  QString count = files == 1 ? tr("1 file") : tr("%L1 files").arg(files);
  if (model_.entries().size() == max_folder_entries) count = tr("the first %1").arg(count);
  if (!search_->text().trimmed().isEmpty()) count = tr("%L1 of %2").arg(model_.rowCount()).arg(count);
  const qsizetype selected = view().selectionModel()->selectedIndexes().size();
  count_->setText(selected > 1 ? tr("%1, %L2 selected").arg(count).arg(selected) : count);
}

std::optional<FolderEntry> FilePanel::current() const {
  if (!awaited_.empty()) {
    const QString& path = awaited_.front();
    return FolderEntry{path, QFileInfo{path}.isDir() ? FileKind::folder : kind_of(path)};
  }
  const QModelIndex index = view().currentIndex();
  return index.isValid() ? std::optional{model_.entry(index)} : std::nullopt;
}

QString FilePanel::current_folder() const {
  const std::optional<FolderEntry> entry = current();
  if (!entry || selection().empty()) return workspace_.folder();
  return entry->kind == FileKind::folder ? entry->path : folder_of(entry->path);
}

QStringList FilePanel::selection() const {
  if (!awaited_.empty()) return awaited_;
  QStringList outermost;
  for (const QString& path :
       model_.paths_of(view().model() ? view().selectionModel()->selectedIndexes() : QModelIndexList{})) {
    if (outermost.empty() || !is_within(path, outermost.back())) outermost << path;
  }
  return outermost;
}

void FilePanel::select(const QStringList& paths) {
  if (const QItemSelection listed = model_.selection_of(paths); !listed.empty()) {
    view().selectionModel()->setCurrentIndex(listed.front().topLeft(), QItemSelectionModel::NoUpdate);
    view().selectionModel()->select(listed, QItemSelectionModel::ClearAndSelect);
    view().scrollTo(listed.front().topLeft());
  }
  if (!index_.is_current()) awaited_ = paths;
}

void FilePanel::toggle_play() {
  const std::optional<FolderEntry> entry = current();
  if (entry && is_playable(entry->kind)) {
    workspace_.preview().toggle(entry->path, SoundRecipe::of_file(entry->path));
  } else {
    workspace_.preview().stop();
  }
}

void FilePanel::activate() {
  const std::optional<FolderEntry> entry = current();
  if (!entry || entry->kind == FileKind::folder) return;
  if (entry->kind == FileKind::audio) {
    toggle_play();
  } else {
    emit workspace_.open_requested(entry->path);
  }
}

void FilePanel::begin_search() {
  search_->setFocus();
  search_->selectAll();
}

void FilePanel::show_menu(const QPoint& where) {
  QMenu menu{this};
  fill_menu(menu);
  menu.exec(view().viewport()->mapToGlobal(where));
}

QString FilePanel::folder_at(QPointF where) const {
  const QModelIndex index = view().indexAt(where.toPoint());
  if (!index.isValid() || model_.is_flat()) return workspace_.folder();
  const FolderEntry& entry = model_.entry(index);
  return entry.kind == FileKind::folder ? entry.path : folder_of(entry.path);
}

void FilePanel::take_drop(const QStringList& paths, QPointF where) {
  view().setFocus();
  if (!is_within(paths.front(), workspace_.folder())) {
    import_files(workspace_, paths, folder_at(where));
  } else if (!model_.is_flat()) {
    move_files(workspace_, paths, folder_at(where));
  }
}

bool FilePanel::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::DragMove || event->type() == QEvent::DragLeave || event->type() == QEvent::Drop) {
    const bool is_over = event->type() == QEvent::DragMove;
    delegate_.set_drop_target(is_over ? folder_at(static_cast<QDropEvent*>(event)->position()) : QString{});
    view().viewport()->update();
  }
  if (event->type() == QEvent::MouseButtonPress && watched == view().viewport()) {
    awaited_.clear();  // A click on what shows as selected changes no selection, and is a choice all the same.
    const QPoint at = static_cast<QMouseEvent*>(event)->position().toPoint();
    const QModelIndex index = view().indexAt(at);
    if (!index.isValid()) view().setCurrentIndex({});
    const bool on_stop_badge = index.isValid() && workspace_.preview().is_playing(model_.entry(index).path) &&
                               delegate_.badge_in(view().visualRect(index)).contains(at);
    if (on_stop_badge) workspace_.preview().stop();
    return on_stop_badge;
  }
  if (event->type() != QEvent::KeyPress) return false;
  const int key = static_cast<QKeyEvent*>(event)->key();
  const bool enter = key == Qt::Key_Return || key == Qt::Key_Enter;
  if (watched == search_ && (enter || key == Qt::Key_Down)) {
    view().setFocus();
    view().setCurrentIndex(model_.index(0, 0));
    return true;
  }
  if (watched == &view() && enter) activate();
  return watched == &view() && enter;
}

}  // namespace knell::studio
