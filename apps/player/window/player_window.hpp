#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>
#include <memory>
#include <optional>

#include "game/keys.hpp"

class QLabel;
class QStackedWidget;

namespace knell::player {

class AudioPanel;
class Controls;
class GuidePanel;
class Session;
class WorldView;

/// The view, with the guide or the audio panel beside it. It steps the session, which must outlive it.
class PlayerWindow : public QWidget {
 public:
  explicit PlayerWindow(Session& session, bool exit_after_tour = false);
  ~PlayerWindow() override;

  WorldView& view() { return *view_; }
  WorldView& second_view() { return *second_view_; }
  bool is_panel_open() const;

 private:
  bool eventFilter(QObject* target, QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void lay_out();
  void frame();
  void refresh();
  void show_notice();
  void act(Action action, std::size_t player);
  void step_stations(bool onward);
  void open_panel(bool open);

  Session& session_;
  bool exit_after_tour_;
  Keys keys_;
  WorldView* view_;
  WorldView* second_view_;
  GuidePanel* guide_;
  AudioPanel* panel_;
  QStackedWidget* side_;
  QLabel* notice_;
  std::unique_ptr<Controls> controls_;
  QTimer frame_timer_, refresh_timer_, notice_timer_;
  QElapsedTimer since_frame_, since_opening_;
  std::optional<std::size_t> station_;  ///< The last one visited.
  int notices_shown_ = 0;
  int frames_ = 0;
};

}  // namespace knell::player
