#include "window/document_tabs.hpp"

#include <QApplication>
#include <QLineEdit>
#include <QTabBar>
#include <QToolButton>
#include <QUndoView>

#include "widgets/controls.hpp"
#include "widgets/fields.hpp"

namespace knell::studio {

DocumentTabs::DocumentTabs(Workspace& workspace) : workspace_(workspace), recovery_(workspace.folder()) {
  workspace.documents = [this] { return documents(); };
  workspace.close_within = [this](const QString& path) { return close_within(path); };
  setDocumentMode(true);
  setMovable(true);
  tabBar()->lower();  // The Tab key then comes to it before its pages.
  tabBar()->setAccessibleName(tr("Open files"));
  connect(this, &QTabWidget::currentChanged, this, &DocumentTabs::show_states);
  // Polling sees what a watcher misses: network folders, and files that are replaced rather than written.
  connect(&look_at_disk_, &QTimer::timeout, this, [this] {
    // A reload could remove the row that is being worked.
    if (QApplication::activeModalWidget() || QApplication::activePopupWidget() || TextField::being_typed_in()) return;
    for (Document* document : documents()) document->check_disk();
  });
  look_at_disk_.start(300);
  keep_copies_.setSingleShot(true);
  keep_copies_.setInterval(200);
  connect(&keep_copies_, &QTimer::timeout, this, &DocumentTabs::keep_copies);
}

// The tabs go while the members that they tell of their going are still here.
DocumentTabs::~DocumentTabs() {
  disconnect();
  keep_copies();
  while (count() > 0) delete tab(0);
}

std::vector<Document*> DocumentTabs::documents() const {
  std::vector<Document*> all;
  all.reserve(static_cast<std::size_t>(count()));
  for (int index = 0; index < count(); ++index) all.push_back(&tab(index)->document());
  return all;
}

DocumentTab* DocumentTabs::find(const QString& path) const {
  for (int index = 0; index < count(); ++index) {
    if (tab(index)->document().path() == path) return tab(index);
  }
  return nullptr;
}

DocumentTab* DocumentTabs::add(const QString& path, const QByteArray& saved) {
  auto* added = new DocumentTab{workspace_, std::make_unique<Document>(path, saved)};
  histories_.addStack(&added->document().history());
  connect(&added->document(), &Document::state_changed, this, &DocumentTabs::show_states);
  // Undo follows the keyboard, which a drag from Files leaves there.
  connect(&added->document(), &Document::committed, added, [added] {
    QWidget* focus = added->window()->focusWidget();
    if (added->isVisible() && !added->isAncestorOf(focus) && !qobject_cast<QUndoView*>(focus)) added->focus_editor();
  });
  const int index = addTab(added,
                           icon(added->document().is_scene() ? Glyph::scene
                                : added->document().is_mix() ? Glyph::mixer
                                                             : Glyph::sound),
                           {});
  tabBar()->setTabButton(index, QTabBar::RightSide,
                         icon_button(Glyph::clear, tr("Close"), tr("Close (Ctrl+W)"), [this, added] {
                           QTimer::singleShot(0, this, [this, file = added->document().path()] { close_within(file); });
                         }));
  tabBar()->tabButton(index, QTabBar::RightSide)->setFocusPolicy(Qt::NoFocus);
  show_states();
  return added;
}

DocumentTab* DocumentTabs::open(const QString& path) {
  DocumentTab* opened = find(path);
  if (!opened) {
    const Result<QByteArray> text = Document::read(path);
    if (!workspace_.check(text)) return nullptr;
    opened = add(path, *text);
  }
  setCurrentWidget(opened);
  opened->focus_editor();
  return opened;
}

void DocumentTabs::keep_copies() {
  workspace_.check(recovery_.keep(documents()));
  QStringList open_files;
  for (const Document* document : documents()) open_files << document->path();
  if (current()) open_files << current()->document().path();  // Opening it again brings it to the front.
  QSettings& settings = workspace_.settings();
  if (settings.value(workspace_.own_key("open_files")).toStringList() == open_files) return;
  settings.setValue(workspace_.own_key("open_files"), open_files);
  settings.sync();
}

void DocumentTabs::restore() {
  recovery_.recover([this](const UnsavedWork& work) {
    DocumentTab* opened = find(work.path);
    if (!opened) opened = add(work.path, work.saved);
    opened->document().replace_text(work.text, tr("Recover unsaved work"));
    opened->document().check_disk();
    setCurrentWidget(opened);
    workspace_.inform(tr("Recovered unsaved work in %1").arg(workspace_.shown_path(work.path)));
    return workspace_.check(recovery_.keep(documents()));
  });
  int placed = 0;
  for (const QString& path : workspace_.settings().value(workspace_.own_key("open_files")).toStringList()) {
    if (QFileInfo::exists(path) && open(path) && currentIndex() >= placed) tabBar()->moveTab(currentIndex(), placed++);
  }
}

void DocumentTabs::show_states() {
  for (int index = 0; index < count(); ++index) {
    const Document& document = tab(index)->document();
    setTabText(index, plain_title(stem_of(document.path())) + (document.is_modified() ? " *" : ""));
    setTabToolTip(index, plain_tip(workspace_.shown_path(document.path())));
  }
  window()->setWindowModified(std::ranges::any_of(documents(), &Document::is_modified));
  if (!keep_copies_.isActive()) keep_copies_.start();
}

bool DocumentTabs::save(Document& document) {
  finish_typing();
  document.check_disk();
  const QString name = workspace_.shown_path(document.path());
  if (document.disk_state() == DiskState::changed &&
      ask(this, tr("Replace %1?").arg(name), tr("It has changed on disk since you began to edit it."),
          {tr("Replace"), tr("Cancel")}, 1) != 0) {
    return false;
  }
  if (document.is_modified() && !workspace_.check(document.save())) return false;
  workspace_.inform(tr("Saved %1").arg(name));
  emit workspace_.saved(document.path());
  return true;
}

bool DocumentTabs::save_all() {
  finish_typing();
  return std::ranges::all_of(documents(),
                             [this](Document* document) { return !document->is_modified() || save(*document); });
}

bool DocumentTabs::settle(const QString& path) {
  finish_typing();
  return std::ranges::all_of(documents(), [&](Document* document) {
    if (!document->is_modified() || !(path.isEmpty() || is_within(document->path(), path))) return true;
    setCurrentWidget(find(document->path()));
    const qsizetype answer = ask(this, tr("Save the changes to %1?").arg(workspace_.shown_path(document->path())),
                                 tr("Otherwise they are lost."), {tr("Save"), tr("Discard"), tr("Cancel")});
    return answer == 0 ? save(*document) : answer == 1;
  });
}

bool DocumentTabs::close_within(const QString& path) {
  if (!settle(path)) return false;
  const QString playing = workspace_.preview().playing();
  if (is_within(playing, path) || playing.startsWith(path + '#')) workspace_.preview().stop();
  std::vector<std::unique_ptr<DocumentTab>> closed;  // They go last, since `path` may be one of their own.
  for (int index = count() - 1; index >= 0; --index) {
    if (!is_within(tab(index)->document().path(), path)) continue;
    closed.emplace_back(tab(index));
    removeTab(index);
  }
  show_states();
  return true;
}

void finish_typing() {
  if (auto* field = qobject_cast<QLineEdit*>(QApplication::focusWidget())) emit field->editingFinished();
}

}  // namespace knell::studio
