#pragma once

#include <QMainWindow>
#include <functional>
#include <utility>
#include <vector>

#include "window/player_launcher.hpp"
#include "window/workspace.hpp"

namespace knell::studio {

class DocumentTabs;
class FilePanel;
class OutputPanel;
class SoundEditor;
class ZzfxPanel;

class MainWindow : public QMainWindow {
 public:
  /// Recovers what a crash left unsaved, and opens the files that were open the last time.
  explicit MainWindow(const QString& folder);
  ~MainWindow() override;

  Workspace& workspace() { return workspace_; }
  DocumentTabs& tabs() { return *tabs_; }
  FilePanel& files() { return *files_; }
  const PlayerLauncher& player() const { return player_; }
  void open(const QString& path);

 protected:
  void closeEvent(QCloseEvent* event) override;
  bool focusNextPrevChild(bool next) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  // main_window.cpp
  void add_centre();
  QWidget* welcome_page();
  void add_docks();
  QDockWidget* add_dock(const QString& title, QWidget* panel);
  void restore();
  QString open_files_key() const;
  void log(LogLevel level, const QString& message);
  SoundEditor* sound_editor() const;
  ZzfxPanel* zzfx() const;

  // commands.cpp
  using Condition = std::function<bool()>;
  QAction* add_command(QMenu& menu, const QString& text, const QList<QKeySequence>& keys, std::function<void()> run,
                       const Condition& possible = {});
  void add_file_menu();
  void add_file_panel_commands(QMenu& menu);
  void add_edit_menu();
  void add_sound_menu();
  void add_view_menu();
  void fill_file_menu(QMenu& menu);
  void toggle_play();
  void rename_current();
  void delete_current();
  void export_all(const QString& folder);
  void run_scene();

  Workspace workspace_;
  PlayerLauncher player_{workspace_};
  DocumentTabs* tabs_ = nullptr;
  FilePanel* files_ = nullptr;
  OutputPanel* output_ = nullptr;
  QDockWidget *files_dock_ = nullptr, *history_dock_ = nullptr, *output_dock_ = nullptr;
  QList<QAction*> file_commands_, corner_commands_;
};

}  // namespace knell::studio
