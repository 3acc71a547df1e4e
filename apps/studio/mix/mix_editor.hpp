#pragma once

#include <QWidget>
#include <memory>
#include <optional>

#include "knell/loudness.hpp"
#include "knell/mix.hpp"
#include "mix/mix_names.hpp"
#include "window/workspace.hpp"

class QLabel;
class QListWidget;
class QToolButton;

namespace knell::studio {

class BusTree;
class ParameterBar;
class Rebuilt;

/// The mixer: a `*.mix.json` file's buses and materials. While it is open, all that Studio plays goes through it.
class MixEditor : public QWidget {
 public:
  MixEditor(Workspace& workspace, Document& document);
  ~MixEditor() override;
  /// The bus or the material that is showing. False if that is a built-in one.
  bool rename_selected();

 protected:
  void showEvent(QShowEvent* event) override;
  void timerEvent(QTimerEvent* event) override;

 private:
  QWidget* buses_page();
  QWidget* loudness_bar();
  QWidget* materials_page();
  Result<Mix> read(std::string_view text);
  /// Takes the edit back, with a message, if the mix would no longer load.
  bool commit_if_valid(const QString& label);
  void follow_document();
  void show_bus();
  void show_material();
  void show_pins();
  void pin_file(const QString& name);
  void follow_commit();
  void add_bus();
  void remove_bus();
  void add_material();
  void remove_material();
  bool may_remove(const MixName& name);
  /// False, with a message, if the mix would no longer load.
  bool rename(const MixName& name, const std::string& to);
  void restart_loudness();
  Place material() const;

  Workspace& workspace_;
  Document& document_;
  QString published_;                   ///< The path under which other files find this mix.
  Mix mix_;                             ///< The last that loaded.
  std::optional<Result<Mix>> checked_;  ///< What the commit that is under way was found to give.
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
  QToolButton *rename_bus_ = nullptr, *remove_bus_ = nullptr, *rename_material_ = nullptr, *remove_material_ = nullptr;
};

}  // namespace knell::studio
