#pragma once

#include <QWidget>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "document/sound_place.hpp"

namespace knell::studio {

enum class Snap : std::uint8_t { zero_crossings, beats, bars, off };

/// A sound along a ruler that zooms and scrolls, with its beats, markers, a cursor and a playhead. What lies under the
/// ruler is for a subclass to draw.
class TimeView : public QWidget {
 public:
  static constexpr int ruler_height = 20;

  explicit TimeView(SoundPlace sound);

  /// A click or the Enter key asks to hear it from there.
  std::function<void(double seconds)> sought;

  void set_snap(Snap snap) { snap_ = snap; }
  /// Shows `factor` times less, about the cursor by default.
  void zoom(double factor, std::optional<double> about = {});
  void fit() { show_span(0, length_); }
  Interval span() const { return span_; }
  void show_playhead(std::optional<double> seconds);
  std::optional<double> playhead() const { return playhead_; }
  /// At the playhead, or else at the cursor.
  void add_marker();
  double x_of(double seconds) const;
  QSize sizeHint() const override { return {400, 150}; }

 protected:
  /// Something to drag along the ruler.
  struct Grip {
    QString name;
    QRectF area;
    double time = 0;
    std::function<void(double seconds)> move;  ///< Changes the document, and leaves the commit to the view.
    Qt::CursorShape cursor = Qt::SizeHorCursor;
  };

  /// The first that is under the pointer wins.
  virtual std::vector<Grip> grips() const = 0;
  virtual void paint_content(QPainter& painter) = 0;
  virtual void span_changed() {}
  virtual double zero_crossing_near(double seconds) const { return seconds; }

  const SoundPlace& sound() const { return sound_; }
  void set_length(double seconds);
  double length() const { return length_; }
  double cursor_time() const { return cursor_; }
  QRectF content() const { return QRectF{rect()}.adjusted(0, ruler_height, 0, 0); }
  bool is_dragging() const { return held_.has_value(); }
  double snapped(double seconds, bool finished = true) const;
  /// To the microsecond, which tells samples apart and keeps files short.
  static double tidy(double seconds);

  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  double time_at(double x) const;
  /// Seconds in a beat or a bar; 0 with no tempo.
  double grid_step(bool bars) const;
  std::optional<Grip> grip_at(QPointF point) const;
  void drag_to(const QMouseEvent& event, bool finished);
  void show_span(double from, double seconds);
  void move_cursor(double seconds);
  void paint_ruler(QPainter& painter) const;

  SoundPlace sound_;
  Snap snap_ = Snap::zero_crossings;
  double length_ = 1, cursor_ = 0, pressed_x_ = 0;
  Interval span_{0, 1};
  std::optional<double> playhead_;
  std::optional<Grip> held_;
  bool moved_ = false;
};

}  // namespace knell::studio
