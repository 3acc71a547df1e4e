#pragma once

#include <QTimer>
#include <QWidget>
#include <optional>

#include "audio/analysis.hpp"
#include "audio/worker.hpp"
#include "document/sound_place.hpp"
#include "sound/audition.hpp"
#include "window/workspace.hpp"

class QComboBox;
class QLabel;

namespace knell::studio {

class LaneView;
class ParameterBar;
class Rebuilt;
class TextField;
class TimeView;
class WaveView;
class ZzfxPanel;

/// The designer: one sound of any kind, in a file of its own or inline.
class SoundEditor : public QWidget {
 public:
  SoundEditor(Workspace& workspace, const Place& place);
  ~SoundEditor() override;

  const SoundPlace& sound() const { return sound_; }
  /// Null for another kind of sound.
  ZzfxPanel* zzfx() const { return zzfx_; }
  void play();
  void toggle_play();
  void export_wav();

 protected:
  void showEvent(QShowEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  QWidget* transport();
  QWidget* identity();
  QWidget* exchange();
  QWidget* ruler_tools();
  QWidget* body();
  void follow_document();
  void add_parts(const QStringList& paths);
  void follow_commit();
  void follow_lanes();
  void analyse_anew();
  void show_analysis(const Result<Analysis>& analysis, const Sound& made);
  void show_parameters();
  TimeView& ruler() const;
  void save_as_file();
  Document& document() const { return sound_.place().document(); }

  Workspace& workspace_;
  SoundPlace sound_;
  ZzfxLocks locks_;
  Audition audition_;
  std::optional<SoundSource> analysed_;
  Sound made_;  ///< From `analysed_`.
  std::vector<SoundSource> lanes_analysed_;
  Sources sources_;  ///< As they were when it was analysed.
  QTimer watch_sources_;
  TextField* name_ = nullptr;
  QComboBox* kind_ = nullptr;
  QWidget* line_buttons_ = nullptr;
  QWidget* exchange_ = nullptr;
  QWidget* seam_ = nullptr;
  ZzfxPanel* zzfx_ = nullptr;
  QLabel* facts_;
  WaveView* wave_;
  LaneView* lanes_;
  ParameterBar* parameters_;
  Rebuilt* body_;
  Rebuilt* layer_ = nullptr;
  AudioCache audio_;  ///< The worker's.
  Worker worker_;
};

}  // namespace knell::studio
