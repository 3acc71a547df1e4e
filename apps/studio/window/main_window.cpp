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
#include <QUrl>

#include "files/file_operations.hpp"
#include "files/file_panel.hpp"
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
  add_sound_menu();
  add_view_menu();
  add_centre();
  statusBar()->setSizeGripEnabled(false);
  connect(&workspace_, &Workspace::logged, this, &MainWindow::log);
  connect(&workspace_, &Workspace::open_requested, this, &MainWindow::open);
  connect(&workspace_, &Workspace::run_requested, this, &MainWindow::run_scene);
  connect(&workspace_, &Workspace::inline_sound_requested, this,
          [this](const Place& place) { tabs_->current()->open_inline(place); });
  qApp->installEventFilter(this);
  restore();
}

// The panels go before the workspace that they share.
MainWindow::~MainWindow() {
  workspace_.disconnect();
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
  auto* centre = new QStackedWidget;
  centre->addWidget(welcome_page());
  centre->addWidget(tabs_);
  connect(tabs_, &QTabWidget::currentChanged, centre, [centre](int tab) { centre->setCurrentIndex(tab < 0 ? 0 : 1); });
  setCentralWidget(centre);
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
  QLabel* hint =
      qt::plain_label(tr("Or choose a file on the left: the space bar plays it, and a double click opens it."));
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
  resizeDocks({files_dock_}, {272}, Qt::Horizontal);
  resizeDocks({files_dock_, history_dock_}, {480, 200}, Qt::Vertical);
}

QString MainWindow::open_files_key() const {
  return "open_files/" + QString::fromLatin1(QUrl::toPercentEncoding(workspace_.folder()));
}

void MainWindow::restore() {
  const QSettings& settings = workspace_.settings();
  resize(QSize{1366, 768}.boundedTo(screen()->availableSize()));
  restoreGeometry(settings.value("geometry").toByteArray());
  restoreState(settings.value("layout").toByteArray());
  tabs_->recover();
  DocumentTab* recovered = tabs_->current();
  for (const QString& path : settings.value(open_files_key()).toStringList()) {
    if (QFileInfo::exists(path)) tabs_->open(path);
  }
  if (recovered) tabs_->setCurrentWidget(recovered);
  if (!tabs_->current()) files_->view().setFocus();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(tabs_->settle());
  if (!event->isAccepted()) return;
  QStringList open_files;
  for (const Document* document : tabs_->documents()) open_files << document->path();
  if (tabs_->current()) open_files << tabs_->current()->document().path();  // Opening it again brings it to the front.
  QSettings& settings = workspace_.settings();
  settings.setValue("geometry", saveGeometry());
  settings.setValue("layout", saveState());
  settings.setValue(open_files_key(), open_files);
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
  if (tabs_->open(path)) files_->select(path);
}

void MainWindow::log(LogLevel level, const QString& message) {
  const QString shortened = QString{message}.remove(workspace_.folder() + '/');
  output_->add(level, shortened);
  statusBar()->showMessage(shortened, level == LogLevel::info ? 5000 : 15000);
  if (level != LogLevel::error) return;
  output_dock_->show();
  output_dock_->raise();
}

SoundEditor* MainWindow::sound_editor() const { return tabs_->current() ? tabs_->current()->sound_editor() : nullptr; }

ZzfxPanel* MainWindow::zzfx() const {
  ZzfxPanel* panel = sound_editor() ? sound_editor()->zzfx() : nullptr;
  return panel && panel->isEnabled() ? panel : nullptr;
}

}  // namespace knell::studio
