#include "window/main_window.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QComboBox>
#include <QDialog>
#include <QDir>
#include <QDockWidget>
#include <QLabel>
#include <QScreen>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolButton>
#include <QUndoView>

#include "files/dropping.hpp"
#include "files/file_operations.hpp"
#include "files/file_panel.hpp"
#include "files/sound_table.hpp"
#include "sound/sound_editor.hpp"
#include "sound/zzfx_panel.hpp"
#include "widgets/controls.hpp"
#include "window/document_tabs.hpp"
#include "window/output_panel.hpp"
#include "window/preferences.hpp"

namespace knell::studio {

MainWindow::MainWindow(const QString& folder) : workspace_(QDir{folder}.canonicalPath()) {
  apply_preferences(workspace_);
  setWindowTitle(name_of_file(workspace_.folder()) + "[*] – knell Studio");
  tabs_ = new DocumentTabs{workspace_};
  add_docks();
  add_file_menu();
  add_edit_menu();
  add_selection_menu();
  add_sound_menu();
  add_view_menu();
  add_centre();
  statusBar()->setSizeGripEnabled(false);
  connect(&workspace_, &Workspace::logged, this, &MainWindow::log);
  connect(&workspace_, &Workspace::open_requested, this, &MainWindow::open);
  connect(&workspace_, &Workspace::run_requested, this, &MainWindow::run_scene);
  connect(&workspace_, &Workspace::inline_sound_requested, this,
          [this](const Place& place) { tabs_->current()->open_inline(place); });
  accept_files(*this, [this](const QStringList& paths, QPointF /*at*/) {
    import_files(workspace_, paths, files_->current_folder());
  });
  tabs_->histories().addStack(&workspace_.file_history());
  connect(qApp, &QApplication::focusChanged, tabs_, [this] { choose_history(); });
  connect(&workspace_.file_history(), &QUndoStack::indexChanged, tabs_, [this] { choose_history(); });
  qApp->installEventFilter(this);
  restore();
}

// The panels go before the workspace that they share.
MainWindow::~MainWindow() {
  workspace_.disconnect();
  qApp->disconnect(tabs_);
  qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
  delete history_dock_;
  delete files_dock_;
  delete centralWidget();
}

void MainWindow::add_centre() {
  QHBoxLayout* corner = row_of({}, 2);
  corner->setContentsMargins(0, 0, 8, 0);
  for (QAction* command : corner_commands_) {
    auto* button = new QToolButton;
    button->setDefaultAction(command);
    button->setAccessibleName(command->iconText());
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::NoFocus);
    corner->addWidget(button);
  }
  tabs_->setCornerWidget(widget_of(corner));
  centre_ = new QStackedWidget;
  for (QWidget* page : std::initializer_list<QWidget*>{welcome_page(), tabs_, table_page()}) centre_->addWidget(page);
  connect(tabs_, &QTabWidget::currentChanged, this, [this] {
    if (!table_->isVisible()) show_editor();
  });
  setCentralWidget(centre_);
}

void MainWindow::show_editor() {
  centre_->setCurrentIndex(tabs_->current() ? 1 : 0);
  if (tabs_->current())
    connect(&tabs_->current()->document(), &Document::state_changed, this, &MainWindow::choose_history,
            Qt::UniqueConnection);
  choose_history();
}

// Undo acts where the keyboard is, as it does in a file manager. The History and Output panels leave it as it was.
void MainWindow::choose_history() {
  QWidget* focus = QApplication::focusWidget();
  QUndoStack* of_files = &workspace_.file_history();
  const bool was_on_files = tabs_->histories().activeStack() == of_files;
  const bool on_files = files_->isAncestorOf(focus) ? of_files->count() > 0 : was_on_files && !is_in_editor();
  Document* edited = tabs_->current() && centre_->currentWidget() == tabs_ ? &tabs_->current()->document() : nullptr;
  const bool is_just_made =
      edited && edited->history().count() == 0 && of_files->undoText().endsWith(' ' + name_of_file(edited->path()));
  tabs_->histories().setActiveStack(on_files || !edited || is_just_made ? of_files : &edited->history());
}

QWidget* MainWindow::table_page() {
  table_ = new SoundTable{workspace_};
  QLabel* hint =
      qt::plain_label(tr("Select cells and type; it is saved at once. +=3 or -=3 steps each, and Delete resets."));
  hint->setForegroundRole(QPalette::PlaceholderText);
  hint->setWordWrap(true);
  QHBoxLayout* top = row_of(
      {text_button(icon(Glyph::back), tr("Back"), tr("Close the table (Ctrl+W)"), [this] { show_editor(); }), hint},
      10);
  top->setStretch(1, 1);
  auto* page = new QWidget;
  auto* column = new QVBoxLayout{page};
  column->addLayout(top);
  column->addWidget(table_);
  return page;
}

QWidget* MainWindow::welcome_page() {
  QLabel* title = qt::heading_label(tr("Start a sound from a preset"));
  QFont large = title->font();
  large.setPointSizeF(large.pointSizeF() * 1.6);
  title->setFont(large);
  QHBoxLayout* presets = row_of({nullptr}, 6);
  for (std::size_t index = 0; index < zzfx_preset_names.size(); ++index) {
    QToolButton* button = text_button({}, preset_title(index), tr("Make a new sound file, and hear it"), [this, index] {
      create_sound(workspace_, files_->current_folder(), static_cast<ZzfxPreset>(index));
    });
    button->setFixedSize(fontMetrics().horizontalAdvance("Explosion") + 26, 44);
    presets->addWidget(button);
  }
  presets->addStretch();
  QLabel* hint = qt::plain_label(
      tr("Or drop recordings here. Space plays a file, and the Selection menu turns files into sounds."));
  hint->setForegroundRole(QPalette::PlaceholderText);
  auto* page = new QWidget;
  auto* column = new QVBoxLayout{page};
  column->setSpacing(18);
  column->addStretch(2);
  column->addWidget(title, 0, Qt::AlignHCenter);
  column->addLayout(presets);
  column->addWidget(hint, 0, Qt::AlignHCenter);
  column->addStretch(3);
  return page;
}

QDockWidget* MainWindow::add_dock(const QString& title, QWidget* panel) {
  auto* dock = new QDockWidget{title, this};
  dock->setObjectName(title);
  dock->setFeatures(QDockWidget::DockWidgetMovable);
  dock->setWidget(panel);
  addDockWidget(Qt::LeftDockWidgetArea, dock);
  return dock;
}

void MainWindow::add_docks() {
  files_ = new FilePanel{workspace_};
  files_->fill_menu = [this](QMenu& menu) { fill_file_menu(menu); };
  auto* history = new QUndoView{&tabs_->histories()};
  history->setAccessibleName(tr("History"));
  history->setEmptyLabel(tr("As opened"));
  history->setFrameShape(QFrame::NoFrame);
  history->setIconSize({14, 14});
  history->setSpacing(2);
  history->setCleanIcon(icon(Glyph::save));
  connect(history, &QUndoView::pressed, this, [this] {
    if (sound_editor() && !workspace_.auto_play()) sound_editor()->play();
  });
  output_ = new OutputPanel;
  files_dock_ = add_dock(tr("Files"), files_);
  history_dock_ = add_dock(tr("History"), widget_of(row_of({history})));
  output_dock_ = add_dock(tr("Output"), widget_of(row_of({output_})));
  for (QWidget* panel : std::initializer_list<QWidget*>{history, output_}) {
    panel->parentWidget()->setContentsMargins(6, 0, 2, 0);
    panel->parentWidget()->setFocusProxy(panel);
  }
  tabifyDockWidget(history_dock_, output_dock_);
  history_dock_->raise();
  resizeDocks({files_dock_}, {std::min(272, screen()->availableSize().width() / 4)}, Qt::Horizontal);
  resizeDocks({files_dock_, history_dock_}, {480, 200}, Qt::Vertical);
}

void MainWindow::restore() {
  QSettings& settings = workspace_.settings();
  resize(QSize{1366, 768}.boundedTo(screen()->availableSize()));
  restoreGeometry(settings.value("geometry").toByteArray());
  restoreState(settings.value("layout").toByteArray());
  QStringList recent = QStringList{workspace_.folder()} + settings.value("recent").toStringList();
  recent.removeDuplicates();
  settings.setValue("recent", recent.mid(0, 10));
  tabs_->restore();
  show_editor();
  if (!tabs_->current()) files_->view().setFocus();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(tabs_->settle());
  if (!event->isAccepted()) return;
  QSettings& settings = workspace_.settings();
  settings.setValue("geometry", saveGeometry());
  settings.setValue("layout", saveState());
}

// Qt's own order is that in which widgets were made, which rebuilding part of a panel would scramble.
bool MainWindow::focusNextPrevChild(bool next) {
  QWidgetList order = findChildren<QWidget*>();
  if (!next) std::ranges::reverse(order);
  std::ranges::rotate(order, order.begin() + order.indexOf(focusWidget()) + 1);
  const auto stop = std::ranges::find_if(order, [this](const QWidget* widget) {
    return (widget->focusPolicy() & Qt::TabFocus) && !widget->focusProxy() && widget->isVisible() &&
           widget->isEnabled() && widget->window() == this;
  });
  if (stop == order.end()) return false;
  setAttribute(Qt::WA_KeyboardFocusChange);  // The style draws the focus only after this.
  (*stop)->setFocus(next ? Qt::TabFocusReason : Qt::BacktabFocusReason);
  return true;
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride) return false;
  // The space bar plays and Ctrl+C copies a ZzFX line, except on a control that has its own use for them.
  const auto* key = static_cast<QKeyEvent*>(event);
  const bool is_pressed_by_space = qobject_cast<QAbstractButton*>(watched) || qobject_cast<QComboBox*>(watched);
  const bool works_control =
      (key->key() == Qt::Key_Space && is_pressed_by_space) || (key->matches(QKeySequence::Copy) && watched == output_);
  if (works_control) event->accept();
  return works_control;
}

void MainWindow::open(const QString& path) {
  if (!tabs_->open(path)) return;
  show_editor();
  tabs_->current()->focus_editor();
  files_->select({path});
}

void MainWindow::log(LogLevel level, const QString& message) {
  const QString shortened = QString{message}.remove(workspace_.folder() + '/');
  output_->add(level, shortened);
  statusBar()->showMessage(shortened, level == LogLevel::info ? 5000 : 15000);
  if (level != LogLevel::error) return;
  output_dock_->show();
  output_dock_->raise();
}

SoundEditor* MainWindow::sound_editor() const {
  return centre_->currentWidget() == tabs_ && tabs_->current() ? tabs_->current()->sound_editor() : nullptr;
}

SceneEditor* MainWindow::scene_editor() const {
  return centre_->currentWidget() == tabs_ && tabs_->current() ? tabs_->current()->scene_editor() : nullptr;
}

ZzfxPanel* MainWindow::zzfx() const {
  ZzfxPanel* panel = sound_editor() ? sound_editor()->zzfx() : nullptr;
  return panel && panel->isEnabled() ? panel : nullptr;
}

}  // namespace knell::studio
