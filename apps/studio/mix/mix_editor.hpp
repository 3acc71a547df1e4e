#pragma once

#include <QWidget>
#include <memory>

#include "knell/loudness.hpp"
#include "knell/mix.hpp"
#include "window/workspace.hpp"

class QLabel;
class QListWidget;

namespace knell::studio {

class BusTree;
class ParameterBar;
class Rebuilt;

/// The mixer: a `*.mix.json` file's buses and materials. While it is open, all that Studio plays goes through it.
class MixEditor : public QWidget {
 public:
  MixEditor(Workspace& workspace, Document& document);
  ~MixEditor() override;

 protected:
  void showEvent(QShowEvent* event) override;
  void timerEvent(QTimerEvent* event) override;

 private:
  QWidget* buses_page();
  QWidget* loudness_bar();
  QWidget* materials_page();
  Result<Mix> read();
  /// Takes the edit back, with a message, if the mix would no longer load.
  bool commit_if_valid(const QString& label);
  void follow_document();
  void show_bus();
  void show_material();
  void show_pins();
  void add_bus();
  void remove_bus();
  void add_material();
  void restart_loudness();
  Place material() const;

  Workspace& workspace_;
  Document& document_;
  QString published_;  ///< The path under which other files find this mix.
  Mix mix_;            ///< The last that loaded.
  AudioCache audio_;
  std::shared_ptr<LoudnessMeter> meter_;
  QLabel* fault_;
  QLabel* loudness_;
  BusTree* buses_;
  Rebuilt* bus_;
  Rebuilt* pins_;
  ParameterBar* parameters_;
  QListWidget* materials_;
  Rebuilt* material_;
  QWidget* remove_bus_ = nullptr;
  QWidget* remove_material_ = nullptr;
};

/// Opens the project's mix, and makes one first if there is none.
void open_mixer(Workspace& workspace);

}  // namespace knell::studio
