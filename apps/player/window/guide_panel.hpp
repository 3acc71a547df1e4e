#pragma once

#include <QWidget>

class QLabel;

namespace knell::player {

class Keys;
class Session;

/// The plan, what to listen for at this station, what the engine has measured, and the main keys.
class GuidePanel : public QWidget {
 public:
  GuidePanel(Session& session, const Keys& keys);

  void redraw_plan() { plan_->update(); }
  /// Some of the figures take milliseconds to measure, so call this a few times a second at most.
  void refresh();
  /// Refreshes, and tells a screen reader.
  void announce_station();

 private:
  QString key_hints() const;

  Session& session_;
  const Keys& keys_;
  QWidget* plan_;
  QLabel *number_, *name_, *listen_for_, *figures_, *hints_;
};

}  // namespace knell::player
