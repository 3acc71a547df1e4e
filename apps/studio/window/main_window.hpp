#pragma once

#include <QMainWindow>
#include <functional>
#include <utility>
#include <vector>

#include "window/player_launcher.hpp"
#include "window/workspace.hpp"

class QStackedWidget;

namespace knell::studio {

class DocumentTabs;
class FilePanel;
class OutputPanel;
class SceneEditor;
class SoundEditor;
class SoundTable;
class ZzfxPanel;

class MainWindow : public QMainWindow {
 public:
  /// Recovers what a crash left unsaved, and opens the files that were open the last time.
  explicit MainWindow(const QString& folder);
  ~MainWindow() override;

  Workspace& workspace() { return workspace_; }
  DocumentTabs& tabs() { return *tabs_; }
  FilePanel& files() { return *files_; }
  void open(const QString& path);
  /// The project that the user closed this one for, if any.
  const QString& next_folder() const { return next_folder_; }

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
  QWidget* table_page();
  void show_editor();
  void choose_history();
  void log(LogLevel level, const QString& message);
  SoundEditor* sound_editor() const;
  SceneEditor* scene_editor() const;
  ZzfxPanel* zzfx() const;

  // commands.cpp
  using Condition = std::function<bool()>;
  QAction* add_command(QMenu& menu, const QString& text, const QList<QKeySequence>& keys, std::function<void()> run,
                       const Condition& possible = {});
  void add_file_menu();
  void add_project_commands(QMenu& menu);
  void add_selection_menu();
  void add_edit_menu();
  void add_sound_menu();
  void add_view_menu();
  void fill_file_menu(QMenu& menu);
  void toggle_play();
  bool is_in_editor() const;
  QStringList subject() const;
  QStringList selected_sounds() const;
  void rename_subject();
  void delete_subject();
  void move_selection();
  void combine_selection(const QString& title, std::string_view key);
  void open_folder(const QString& folder);
  void run_scene();

  Workspace workspace_;
  PlayerLauncher player_{workspace_};
  DocumentTabs* tabs_ = nullptr;
  FilePanel* files_ = nullptr;
  OutputPanel* output_ = nullptr;
  QDockWidget *files_dock_ = nullptr, *history_dock_ = nullptr, *output_dock_ = nullptr;
  QStackedWidget* centre_ = nullptr;
  SoundTable* table_ = nullptr;
  QList<QAction*> making_commands_, corner_commands_;
  std::vector<std::pair<QAction*, Condition>> selection_commands_;
  QString next_folder_;
};

}  // namespace knell::studio
