#pragma once

#include <QWidget>
#include <optional>

#include "audio/analysis.hpp"
#include "audio/worker.hpp"
#include "document/sound_place.hpp"
#include "window/workspace.hpp"

class QComboBox;
class QLabel;

namespace knell::studio {

class Rebuilt;
class TextField;
class WaveView;
class ZzfxPanel;

/// The designer: one sound of any kind, in a file of its own or inline.
class SoundEditor : public QWidget {
 public:
  SoundEditor(Workspace& workspace, const Place& place);

  const SoundPlace& sound() const { return sound_; }
  /// Null for another kind of sound.
  ZzfxPanel* zzfx() const { return zzfx_; }
  void play();
  void toggle_play();
  void export_wav();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QWidget* transport();
  QWidget* identity();
  QWidget* exchange();
  QWidget* body();
  void follow_document();
  void analyse_anew();
  void show_analysis(const Result<Analysis>& analysis);
  void show_loop();
  void drag_loop(int marker, double seconds, bool finished);
  void save_as_file();
  Document& document() const { return sound_.place().document(); }

  Workspace& workspace_;
  SoundPlace sound_;
  ZzfxLocks locks_;
  std::optional<SoundSource> analysed_;
  TextField* name_ = nullptr;
  QComboBox* kind_ = nullptr;
  QWidget* line_buttons_ = nullptr;
  ZzfxPanel* zzfx_ = nullptr;
  QLabel* facts_;
  WaveView* wave_;
  Rebuilt* body_;
  Worker worker_;
};

}  // namespace knell::studio
