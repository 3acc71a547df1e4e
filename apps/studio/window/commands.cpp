// The window's menus, and what their commands do.
#include <QAbstractItemView>
#include <QApplication>
#include <QDockWidget>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenuBar>
#include <QStackedWidget>

#include "files/dialogs.hpp"
#include "files/exporting.hpp"
#include "files/file_operations.hpp"
#include "files/file_panel.hpp"
#include "files/sound_table.hpp"
#include "mix/mix_editor.hpp"
#include "scene/scene_editor.hpp"
#include "sound/sound_editor.hpp"
#include "sound/zzfx_panel.hpp"
#include "widgets/controls.hpp"
#include "window/document_tabs.hpp"
#include "window/main_window.hpp"
#include "window/manual.hpp"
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
    if (!name.isEmpty()) create_folder(workspace_, files_->current_folder(), name);
  });
  add_command(menu, tr("&Import…"), {Qt::CTRL | Qt::Key_I}, [this] {
    import_files(workspace_, QFileDialog::getOpenFileNames(this, tr("Import")), files_->current_folder());
    files_->view().setFocus();
  });
  making_commands_ = menu.actions();
  menu.addSeparator();
  add_project_commands(menu);
  menu.addSeparator();
  corner_commands_ << add_command(
      menu, tr("&Save"), {QKeySequence::Save}, [this] { tabs_->save(tabs_->current()->document()); }, has_tab);
  corner_commands_.back()->setIcon(icon(Glyph::save));
  add_command(menu, tr("Save a&ll"), {Qt::CTRL | Qt::SHIFT | Qt::Key_S}, [this] { tabs_->save_all(); }, has_tab);
  add_command(menu, tr("Export &all…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_E},
              [this] { export_files(workspace_, this, {workspace_.folder()}); });
  menu.addSeparator();
  add_command(
      menu, tr("Clos&e"), {Qt::CTRL | Qt::Key_W},
      [this] {
        if (!table_->isVisible()) tabs_->close_within(tabs_->current()->document().path());
        show_editor();
      },
      [this] { return tabs_->current() || table_->isVisible(); });
  add_command(menu, tr("&Quit"), {Qt::CTRL | Qt::Key_Q}, [this] { close(); });
}

void MainWindow::add_project_commands(QMenu& menu) {
  add_command(menu, tr("&Open folder…"), {QKeySequence::Open}, [this] {
    open_folder(
        QFileDialog::getExistingDirectory(this, tr("Choose the game's sound folder"), folder_of(workspace_.folder())));
  });
  QMenu* recent = menu.addMenu(tr("&Recent"));
  for (const QString& folder : workspace_.settings().value("recent").toStringList()) {
    if (folder != workspace_.folder() && QFileInfo{folder}.isDir())
      add_command(*recent, plain_title(QDir::toNativeSeparators(folder)), {}, [this, folder] { open_folder(folder); });
  }
  recent->setEnabled(!recent->isEmpty());
}

void MainWindow::add_selection_menu() {
  QMenu& menu = *menuBar()->addMenu(tr("Se&lection"));
  const auto add = [&](const QString& text, const QKeySequence& keys, const Condition& possible,
                       std::function<void()> run) {
    selection_commands_.emplace_back(add_command(menu, text, {keys}, std::move(run), possible), possible);
  };
  const Condition has_sounds = [this] { return !selected_sounds().empty(); };
  const Condition has_several = [this] { return selected_sounds().size() > 1; };
  const Condition has_subject = [this] { return !subject().empty(); };
  add(
      tr("&Edit loop and settings"), Qt::CTRL | Qt::Key_Return,
      [this] { return files_->selection().size() == 1 && kind_of(files_->selection().front()) == FileKind::audio; },
      [this] { edit_audio_settings(workspace_, files_->selection().front()); });
  add(tr("Make &variations…"), Qt::CTRL | Qt::Key_G, has_several,
      [this] { combine_selection(tr("Make variations"), "variations"); });
  add(tr("Make &layers…"), Qt::CTRL | Qt::SHIFT | Qt::Key_G, has_several,
      [this] { combine_selection(tr("Make layers"), "layers"); });
  add(tr("Edit as a &table"), Qt::CTRL | Qt::Key_T, has_sounds, [this] {
    table_->show_files(selected_sounds());
    centre_->setCurrentWidget(table_->parentWidget());
    table_->setFocus();
  });
  add(
      tr("&Place in the scene"), Qt::CTRL | Qt::Key_P, [this, has_sounds] { return scene_editor() && has_sounds(); },
      [this] { scene_editor()->place_files(selected_sounds()); });
  add(tr("E&xport…"), Qt::CTRL | Qt::Key_E, has_subject, [this] {
    is_in_editor() && sound_editor() ? sound_editor()->export_wav()
                                     : export_files(workspace_, this, files_->selection());
  });
  menu.addSeparator();
  add(tr("&Duplicate"), Qt::CTRL | Qt::Key_D, has_subject, [this] {
    is_in_editor() && scene_editor() ? scene_editor()->duplicate_selected() : duplicate_files(workspace_, subject());
  });
  add(tr("&Rename…"), Qt::Key_F2, [this] { return subject().size() == 1; }, [this] { rename_subject(); });
  add(tr("&Move to a folder…"), Qt::Key_F6, has_subject, [this] { move_selection(); });
  add(tr("Move to tra&sh…"), {}, has_subject, [this] { delete_subject(); });
  // Elsewhere the key removes a part of a scene, or a letter. `QKeySequence::Delete` would take Ctrl+D too.
  QAction* remove = files_->addAction(QString{}, Qt::Key_Delete, selection_commands_.back().first, &QAction::trigger);
  remove->setShortcutContext(Qt::WidgetWithChildrenShortcut);
}

void MainWindow::fill_file_menu(QMenu& menu) {
  const std::optional<FolderEntry> entry = files_->selection().size() == 1 ? files_->current() : std::nullopt;
  const FileKind kind = entry ? entry->kind : FileKind::other;
  if (is_playable(kind)) {
    const bool playing = workspace_.preview().is_playing(entry->path);
    menu.addAction(icon(playing ? Glyph::stop : Glyph::play), playing ? tr("Stop\tSpace") : tr("Play\tSpace"),
                   [this] { files_->toggle_play(); });
  }
  if (is_document(kind)) menu.addAction(tr("Open"), [this] { files_->activate(); });
  menu.addSeparator();
  for (const auto& [action, possible] : selection_commands_) {
    if (possible()) menu.addAction(action);
  }
  menu.addSeparator();
  menu.addActions(making_commands_);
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
      menu, tr("&Listen to the scene"), {Qt::CTRL | Qt::Key_L}, [this] { scene_editor()->toggle_listening(); },
      [this] { return scene_editor() != nullptr; });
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
    show_editor();
    tabs_->current()->focus_editor();
  };
  go_to(tr("&Files"), Qt::Key_1, files_dock_);
  add_command(menu, tr("&Editor"), {Qt::ALT | Qt::Key_2}, [turn] { turn(0); }, has_tab);
  go_to(tr("&History"), Qt::Key_3, history_dock_);
  go_to(tr("&Output"), Qt::Key_4, output_dock_);
  add_command(menu, tr("&Mixer"), {Qt::CTRL | Qt::SHIFT | Qt::Key_M}, [this] { open_mixer(workspace_); });
  menu.addSeparator();
  add_command(
      menu, tr("&Next file"), {QKeySequence::NextChild, Qt::CTRL | Qt::Key_PageDown}, [turn] { turn(1); }, has_tab);
  add_command(
      menu, tr("&Previous file"), {QKeySequence::PreviousChild, Qt::CTRL | Qt::Key_PageUp}, [turn] { turn(-1); },
      has_tab);
  add_command(
      menu, tr("&Back from an inline sound"), {Qt::ALT | Qt::Key_Left}, [this] { tabs_->current()->go_back(); },
      has_tab);
  add_command(*menuBar()->addMenu(tr("&Help")), tr("Studio's &manual"), {Qt::Key_F1}, [this] { show_manual(*this); });
}

void MainWindow::toggle_play() {
  if (table_->hasFocus()) {
    table_->toggle_play();
  } else if (!tabs_->current() || files_->isAncestorOf(QApplication::focusWidget())) {
    files_->toggle_play();
  } else if (sound_editor()) {
    sound_editor()->toggle_play();
  } else if (SceneEditor* scene = tabs_->current()->scene_editor()) {
    scene->toggle_play();
  }
}

bool MainWindow::is_in_editor() const { return tabs_->current() && tabs_->isAncestorOf(focusWidget()); }

// What a command acts on: the file that is being edited if the keyboard is there, and else the file panel's selection.
QStringList MainWindow::subject() const {
  return is_in_editor() ? QStringList{tabs_->current()->document().path()} : files_->selection();
}

QStringList MainWindow::selected_sounds() const {
  QStringList sounds;
  for (const QString& path : files_->selection()) {
    // From the disk, since Files may not list a new one yet.
    for (const FolderEntry& entry :
         QFileInfo{path}.isDir() ? scan_folder(path) : std::vector{FolderEntry{path, kind_of(path)}}) {
      if (is_playable(entry.kind)) sounds << file_played_for(entry.path);
    }
  }
  sounds.removeDuplicates();
  return sounds;
}

void MainWindow::rename_subject() {
  if (is_in_editor() && scene_editor() && scene_editor()->rename_selected()) return;
  if (MixEditor* mixer = is_in_editor() ? tabs_->current()->mix_editor() : nullptr; mixer && mixer->rename_selected())
    return;
  const QString path = subject().front();
  const QString name = ask_for_name(this, tr("Rename"), QFileInfo{path}.isDir() ? name_of_file(path) : stem_of(path));
  if (name.isEmpty()) return;
  if (is_within(workspace_.preview().playing(), path)) workspace_.preview().stop();
  rename_file(workspace_, path, name);
}

void MainWindow::delete_subject() {
  const QStringList paths = subject();
  Renaming going;
  for (const QString& path : paths) going.moves[path] = QString{};
  const auto goes = [&going](const QString& file) { return going.applied_to(file) != file; };
  QStringList users;
  for (const auto& [file, user] : users_of_files(workspace_)) {
    if (goes(file) && !goes(user)) users << workspace_.shown_path(user);
  }
  users.removeDuplicates();
  const QString detail = users.empty() ? tr("No sound, scene or mix here depends on that.")
                                       : tr("These would no longer load:\n\n%1").arg(short_list(users));
  const QString question = tr("Move %1 to the trash?").arg(files_text(paths));
  if (ask(this, question, detail, {tr("Move to trash"), tr("Cancel")}, users.empty() ? 0 : 1) == 0)
    move_to_trash(workspace_, paths);
}

void MainWindow::move_selection() {
  const QStringList paths = subject();
  QStringList folders{"."};
  for (const FolderEntry& entry : files_->model().entries()) {
    if (entry.kind == FileKind::folder) folders << files_->model().relative_path(entry);
  }
  bool chosen = false;
  const QString typed = QInputDialog::getItem(this, tr("Move %1").arg(files_text(paths)),
                                              tr("To this &folder, which may be new:"), folders, 0, true, &chosen);
  if (!chosen) return;
  const QString folder = QDir::cleanPath(workspace_.folder() + '/' + typed.trimmed());
  if (is_within(folder, workspace_.folder()) && QDir{}.mkpath(folder)) {
    move_files(workspace_, paths, folder);
  } else {
    workspace_.complain(tr("%1: not a folder of this project").arg(typed));
  }
}

void MainWindow::combine_selection(const QString& title, std::string_view key) {
  const QStringList sounds = selected_sounds();
  QString shared = stem_of(sounds.front());
  for (const QString& sound : sounds) {
    while (!stem_of(sound).startsWith(shared)) shared.chop(1);
  }
  while (!shared.isEmpty() && !shared.back().isLetter()) shared.chop(1);
  const QString name = ask_for_name(this, title, shared.isEmpty() ? to_qt(key) : shared);
  if (!name.isEmpty()) create_from(workspace_, sounds, key, name);
}

void MainWindow::open_folder(const QString& folder) {
  if (!folder.isEmpty() && close()) next_folder_ = folder;
}

void MainWindow::run_scene() {
  const QString scene = tabs_->current()->document().path();
  if (tabs_->save_all()) player_.run(scene);  // The player reads the scene and its sounds from disk.
}

}  // namespace knell::studio
