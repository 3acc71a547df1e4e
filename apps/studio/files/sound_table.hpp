#pragma once

#include <QTableWidget>
#include <vector>

#include "knell/setting_table.hpp"
#include "window/workspace.hpp"

namespace knell::studio {

/// Many sounds' settings, a file to a row. What is entered goes to every selected cell of its column, and to the disk.
class SoundTable : public QTableWidget {
 public:
  explicit SoundTable(Workspace& workspace);
  void show_files(const QStringList& files);
  void toggle_play();

 private:
  class Editing;
  struct Column {
    Setting setting;
    bool takes_text;
  };
  void refresh();
  void enter(int column, const QString& typed);

  Workspace& workspace_;
  QStringList files_;
  std::vector<Column> columns_;
};

}  // namespace knell::studio
