// The window's menus, and what their commands do.
#include <QAbstractItemView>
#include <QApplication>
#include <QDockWidget>
#include <QMenuBar>

#include "document/sound_place.hpp"
#include "files/dialogs.hpp"
#include "files/exporting.hpp"
#include "files/file_operations.hpp"
#include "files/file_panel.hpp"
#include "scene/scene_editor.hpp"
#include "sound/sound_editor.hpp"
#include "sound/zzfx_panel.hpp"
#include "widgets/controls.hpp"
#include "window/document_tabs.hpp"
#include "window/main_window.hpp"
#include "window/preferences.hpp"

namespace knell::studio {

QAction* MainWindow::add_command(QMenu& menu, const QString& text, const QList<QKeySequence>& keys,
                                 std::function<void()> run, const Condition& possible) {
  QAction* action = menu.addAction(text);
  action->setShortcuts(keys);
  connect(action, &QAction::triggered, this, [run = std::move(run), possible] {
    finish_typing();
    if (!possible || possible()) run();
  });
  if (possible) {
    // It looks disabled only while its menu is open, so its shortcut can never be left off by a stale state.
    connect(&menu, &QMenu::aboutToShow, action, [action, possible] { action->setEnabled(possible()); });
    connect(&menu, &QMenu::aboutToHide, action, [action] { action->setEnabled(true); });
  }
  return action;
}

void MainWindow::add_file_menu() {
  QMenu& menu = *menuBar()->addMenu(tr("&File"));
  const Condition has_tab = [this] { return tabs_->current() != nullptr; };
  add_command(menu, tr("&New sound"), {QKeySequence::New},
              [this] { create_sound(workspace_, files_->current_folder()); });
  add_command(menu, tr("New s&cene"), {Qt::CTRL | Qt::SHIFT | Qt::Key_N},
              [this] { create_scene(workspace_, files_->current_folder()); });
  add_command(menu, tr("New &folder…"), {}, [this] {
    const QString name = ask_for_name(this, tr("New folder"), {});
    if (!name.isEmpty()) files_->select(create_folder(workspace_, files_->current_folder(), name));
  });
  file_commands_ = menu.actions();
  menu.addSeparator();
  add_file_panel_commands(menu);
  menu.addSeparator();
  corner_commands_ << add_command(
      menu, tr("&Save"), {QKeySequence::Save}, [this] { tabs_->save(tabs_->current()->document()); }, has_tab);
  corner_commands_.back()->setIcon(icon(Glyph::save));
  add_command(menu, tr("Save a&ll"), {Qt::CTRL | Qt::SHIFT | Qt::Key_S}, [this] { tabs_->save_all(); }, has_tab);
  add_command(
      menu, tr("&Export .wav…"), {Qt::CTRL | Qt::Key_E}, [this] { sound_editor()->export_wav(); },
      [this] { return sound_editor() != nullptr; });
  add_command(menu, tr("Export &all"), {Qt::CTRL | Qt::SHIFT | Qt::Key_E}, [this] { export_all(workspace_.folder()); });
  menu.addSeparator();
  add_command(
      menu, tr("Cl&ose"), {Qt::CTRL | Qt::Key_W}, [this] { tabs_->close_within(tabs_->current()->document().path()); },
      has_tab);
  add_command(menu, tr("&Quit"), {Qt::CTRL | Qt::Key_Q}, [this] { close(); });
}

void MainWindow::add_file_panel_commands(QMenu& menu) {
  const Condition has_entry = [this] { return files_->current().has_value(); };
  const QList<QAction*> commands{
      add_command(
          menu, tr("D&uplicate"), {Qt::CTRL | Qt::Key_D},
          [this] { files_->select(duplicate_file(workspace_, files_->current()->path)); },
          [this] { return files_->current() && files_->current()->kind != FileKind::folder; }),
      add_command(
          menu, tr("&Rename…"), {Qt::Key_F2}, [this] { rename_current(); }, has_entry),
      add_command(
          menu, tr("Move to &trash…"), {}, [this] { delete_current(); }, has_entry),
  };
  file_commands_ = commands + file_commands_;
  // Elsewhere the key removes a part of a scene, or a letter.
  QAction* remove = files_->addAction(QString{}, QKeySequence::Delete, commands.back(), &QAction::trigger);
  remove->setShortcutContext(Qt::WidgetWithChildrenShortcut);
}

void MainWindow::fill_file_menu(QMenu& menu) {
  const std::optional<FolderEntry> entry = files_->current();
  const FileKind kind = entry ? entry->kind : FileKind::other;
  if (kind == FileKind::sound || kind == FileKind::audio) {
    const bool playing = workspace_.preview().is_playing(entry->path);
    menu.addAction(icon(playing ? Glyph::stop : Glyph::play), playing ? tr("Stop\tSpace") : tr("Play\tSpace"),
                   [this] { files_->toggle_play(); });
  }
  if (is_document(kind)) menu.addAction(tr("Open"), [this] { files_->activate(); });
  if (kind == FileKind::audio)
    menu.addAction(tr("Edit loop and settings"), [this, entry] { edit_audio_settings(workspace_, entry->path); });
  if (kind == FileKind::folder) menu.addAction(tr("Export this folder"), [this, entry] { export_all(entry->path); });
  menu.addSeparator();
  if (entry) menu.addActions(file_commands_.mid(kind == FileKind::folder ? 1 : 0, kind == FileKind::folder ? 2 : 3));
  menu.addSeparator();
  menu.addActions(file_commands_.mid(3));
}

void MainWindow::add_edit_menu() {
  QMenu& menu = *menuBar()->addMenu(tr("&Edit"));
  QAction* undo = tabs_->histories().createUndoAction(this, tr("&Undo"));
  QAction* redo = tabs_->histories().createRedoAction(this, tr("&Redo"));
  undo->setShortcut(QKeySequence::Undo);
  redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
  for (const auto& [action, glyph, text] :
       {std::tuple{redo, Glyph::redo, tr("Redo")}, {undo, Glyph::undo, tr("Undo")}}) {
    action->setIcon(icon(glyph));
    action->setIconText(text);
    corner_commands_.prepend(action);
  }
  menu.addActions({undo, redo});
  menu.addSeparator();
  const Condition is_zzfx = [this] { return zzfx() != nullptr; };
  add_command(menu, tr("&Copy ZzFX"), {QKeySequence::Copy}, [this] { zzfx()->copy_line(); }, is_zzfx);
  add_command(menu, tr("&Paste ZzFX"), {QKeySequence::Paste}, [this] { zzfx()->paste_line(); }, is_zzfx);
  menu.addSeparator();
  add_command(menu, tr("&Find a file"), {QKeySequence::Find}, [this] {
    files_dock_->raise();
    files_->begin_search();
  });
  add_command(menu, tr("&Settings…"), {Qt::CTRL | Qt::Key_Comma}, [this] { edit_preferences(workspace_, this); });
}

void MainWindow::add_sound_menu() {
  QMenu& menu = *menuBar()->addMenu(tr("&Sound"));
  add_command(menu, tr("&Play / Stop"), {Qt::Key_Space, Qt::CTRL | Qt::Key_Space}, [this] {
    toggle_play();
  })->setAutoRepeat(false);
  add_command(menu, tr("&Stop"), {Qt::Key_Escape}, [this] { workspace_.preview().stop(); });
  QAction* automatic =
      add_command(menu, tr("&Auto-play"), {}, [this] { workspace_.set_auto_play(!workspace_.auto_play()); });
  automatic->setCheckable(true);
  automatic->setChecked(workspace_.auto_play());
  connect(&workspace_, &Workspace::auto_play_changed, automatic, &QAction::setChecked);
  menu.addSeparator();
  const Condition is_zzfx = [this] { return zzfx() != nullptr; };
  for (std::size_t index = 0; index < zzfx_preset_names.size(); ++index) {
    add_command(
        menu, preset_title(index), {QKeySequence{QString{"Ctrl+%1"}.arg(index + 1)}},
        [this, index] { zzfx()->apply_preset(static_cast<ZzfxPreset>(index)); }, is_zzfx);
  }
  add_command(menu, tr("&Randomize"), {Qt::CTRL | Qt::Key_R}, [this] { zzfx()->randomize(); }, is_zzfx);
  add_command(menu, tr("&Mutate"), {Qt::CTRL | Qt::Key_M}, [this] { zzfx()->mutate(); }, is_zzfx);
  menu.addSeparator();
  add_command(
      menu, tr("Ru&n the scene"), {Qt::Key_F5}, [this] { run_scene(); },
      [this] { return tabs_->current() && tabs_->current()->document().is_scene(); });
}

void MainWindow::add_view_menu() {
  QMenu& menu = *menuBar()->addMenu(tr("&View"));
  const auto go_to = [&](const QString& text, Qt::Key key, QDockWidget* dock) {
    add_command(menu, text, {Qt::ALT | key}, [this, dock] {
      dock->raise();
      (dock == files_dock_ ? &files_->view() : dock->widget())->setFocus();
    });
  };
  const Condition has_tab = [this] { return tabs_->current() != nullptr; };
  const auto turn = [this](int step) {
    tabs_->setCurrentIndex((tabs_->currentIndex() + step + tabs_->count()) % tabs_->count());
    tabs_->current()->focus_editor();
  };
  go_to(tr("&Files"), Qt::Key_1, files_dock_);
  add_command(menu, tr("&Editor"), {Qt::ALT | Qt::Key_2}, [turn] { turn(0); }, has_tab);
  go_to(tr("&History"), Qt::Key_3, history_dock_);
  go_to(tr("&Output"), Qt::Key_4, output_dock_);
  menu.addSeparator();
  add_command(
      menu, tr("&Next file"), {QKeySequence::NextChild, Qt::CTRL | Qt::Key_PageDown}, [turn] { turn(1); }, has_tab);
  add_command(
      menu, tr("&Previous file"), {QKeySequence::PreviousChild, Qt::CTRL | Qt::Key_PageUp}, [turn] { turn(-1); },
      has_tab);
  add_command(
      menu, tr("&Back from an inline sound"), {Qt::ALT | Qt::Key_Left}, [this] { tabs_->current()->go_back(); },
      has_tab);
}

void MainWindow::toggle_play() {
  if (!tabs_->current() || files_->isAncestorOf(QApplication::focusWidget())) {
    files_->toggle_play();
  } else if (sound_editor()) {
    sound_editor()->toggle_play();
  } else if (SceneEditor* scene = tabs_->current()->scene_editor()) {
    scene->toggle_play();
  }
}

void MainWindow::rename_current() {
  const FolderEntry entry = *files_->current();
  const QString name =
      ask_for_name(this, tr("Rename"), entry.kind == FileKind::folder ? name_of_file(entry.path) : stem_of(entry.path));
  if (name.isEmpty()) return;
  workspace_.preview().stop();
  const std::optional<Renaming> renaming = rename_and_mend(workspace_, entry.path, name);
  if (!renaming) return;
  for (Document* document : tabs_->documents()) document->follow(*renaming);
  files_->select(renaming->to);
}

void MainWindow::delete_current() {
  const QString path = files_->current()->path;
  const qsizetype answer = ask(this, tr("Move %1 to the trash?").arg(workspace_.shown_path(path)),
                               tr("Sounds and scenes that use it will not load."), {tr("Move to trash"), tr("Cancel")});
  if (answer == 0 && tabs_->close_within(path)) move_to_trash(workspace_, path);
}

void MainWindow::export_all(const QString& folder) {
  std::map<QString, SoundRecipe> edited;
  for (Document* document : tabs_->documents()) {
    if (kind_of(document->path()) == FileKind::sound)
      edited.emplace(document->path(), SoundPlace{Place{*document}}.recipe());
  }
  export_folder(workspace_, this, folder, edited);
}

void MainWindow::run_scene() {
  const QString scene = tabs_->current()->document().path();
  if (tabs_->save_all()) player_.run(scene);  // The player reads the scene and its sounds from disk.
}

}  // namespace knell::studio
